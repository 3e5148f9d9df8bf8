"""The keywords that any of PyTorch's native functions takes: `out=`, and NumPy's spellings.

No signature names them. A call whose keywords do not fit comes here instead, so that a call that
uses none of them pays nothing.
"""

from __future__ import annotations

from _names.keywords import refuse

from torch._api import Any
from torch._families.inplace import delivered

_MEANINGS = {"a": "input", "axis": "dim", "keepdims": "keepdim"}
_MEANINGS |= {"x": "input", "x1": "input", "x2": "other"}


def is_understood(keyword: str, parameters: tuple[str, ...]) -> bool:
    return keyword == "out" or _MEANINGS.get(keyword) in parameters


def call(function: Any, error: TypeError, args: tuple[Any, ...], given: dict[str, Any]) -> Any:
    """Calls `function` in its own spelling, or raises `error` if that is the one that failed."""
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    others = [name for name in given if name not in parameters]
    if not others or not all([is_understood(name, parameters) for name in others]):
        refuse(function, error, *args, **given)
    out = given.pop("out") if "out" in others else None
    keywords = {_MEANINGS[name] if name in others else name: given[name] for name in given}
    result = function(*args, **keywords)
    return result if out is None else delivered(result, out)
