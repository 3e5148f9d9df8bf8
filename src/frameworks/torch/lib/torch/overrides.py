"""No argument ever overrides a function: an object with `__torch_function__` is a gap."""

from __future__ import annotations

import _sotto

from torch._api import Any, Tensor


def has_torch_function(relevant_args: Any) -> bool:
    for each in relevant_args:
        if not isinstance(each, Tensor) and hasattr(type(each), "__torch_function__"):
            raise _sotto.unsupported(f"{type(each).__name__}.__torch_function__")
    return False


def has_torch_function_variadic(*relevant_args: Any) -> bool:
    return has_torch_function(relevant_args)


has_torch_function_unary = has_torch_function_variadic
