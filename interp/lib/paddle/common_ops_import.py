"""The checks and the helper that a program's own wrappers of `_C_ops` begin with."""

from __future__ import annotations

import _sotto

from paddle._api import Any, DType, Tensor
from paddle.framework import dtype_name
from paddle.framework import in_dygraph_mode as in_dygraph_mode
from paddle.framework import in_dynamic_mode as in_dynamic_mode
from paddle.framework import in_dynamic_or_pir_mode as in_dynamic_or_pir_mode


class LayerHelper:
    """Builds static graphs. Dynamic code makes one, and then has no use for it."""

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise _sotto.unsupported(f"LayerHelper.{name} (static graphs)")


def check_type(
    input: Any, input_name: str, expected_type: Any, op_name: str, extra_message: str = ""
) -> None:
    """Like the next two, Paddle's checks nothing in dynamic mode."""


def check_dtype(
    input_dtype: DType, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = ""
) -> None:
    pass


def check_variable_and_dtype(
    input: Tensor, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = ""
) -> None:
    pass


convert_dtype = dtype_name
