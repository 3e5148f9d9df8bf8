"""The checks of arguments that Paddle makes when it builds a static graph."""

from __future__ import annotations

from paddle._api import Any, DType, Tensor
from paddle.framework import dtype_name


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
