"""The names that a program's own wrappers of `_C_ops` import."""
# ruff: noqa: F401

from paddle.base.data_feeder import check_dtype, check_type, check_variable_and_dtype, convert_dtype
from paddle.base.layer_helper import LayerHelper
from paddle.framework import in_dygraph_mode, in_dynamic_mode, in_dynamic_or_pir_mode
