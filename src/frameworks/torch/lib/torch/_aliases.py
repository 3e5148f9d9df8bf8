"""Other spellings of a call: `out=`, NumPy's keywords, and the older orders of arguments.

No signature names them. A call that does not fit comes here instead, so that a call that uses none
of them pays nothing.
"""

from __future__ import annotations

from _names.keywords import refuse

from torch._api import Any, Tensor
from torch._casts import refuse as refuse_casts
from torch._casts import under
from torch._checks import check_alike
from torch._families.inplace import delivered

_MEANINGS = {"a": "input", "axis": "dim", "keepdims": "keepdim"}
_MEANINGS |= {"x": "input", "x1": "input", "x2": "other"}


# By the number of arguments: where the factors stood before they became keywords.
_ALPHA_FIRST = {3: {"alpha": 1}}
_VALUE_FIRST = {4: {"value": 1}}
_BETA_FIRST = {4: {"beta": 1}, 5: {"beta": 1, "alpha": 2}}
_OLDER = dict.fromkeys("add add_ sub sub_".split(), _ALPHA_FIRST)
_OLDER |= dict.fromkeys("addcdiv addcmul".split(), _VALUE_FIRST)
_OLDER |= dict.fromkeys("addbmm addmm addmv addr baddbmm".split(), _BETA_FIRST)
_NEVER_CAST = "addbmm addmm addmv baddbmm bmm dot gather index_select matmul mm mv".split()


def is_understood(keyword: str, parameters: tuple[str, ...]) -> bool:
    return keyword == "out" or _MEANINGS.get(keyword) in parameters


def call(function: Any, error: TypeError, args: tuple[Any, ...], given: dict[str, Any]) -> Any:
    """Calls `function` in its own spelling, or raises `error` if that is the one that failed."""
    if places := _OLDER.get(function.__name__, {}).get(len(args)):
        if "beta" in places and not isinstance(args[0], Tensor):  # as the function has them
            args = args[1], args[0], *args[2:]
        if "beta" in places:  # The call may be part of one in place, which casts nothing.
            refuse_casts(f"the older order of the arguments of {function.__name__}")
        factors = {name: args[place] for name, place in places.items()}
        return function(args[0], *args[1 + len(places) :], **factors, **given)
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    others = [name for name in given if name not in parameters]
    if not others or not all([is_understood(name, parameters) for name in others]):
        refuse(function, error, *args, **given)
    out = given.pop("out") if "out" in others else None
    keywords = {_MEANINGS[name] if name in others else name: given[name] for name in given}
    result = (
        function(*args, **keywords) if out is None else under(None, function, *args, **keywords)
    )
    if out is not None and function.__name__ in _NEVER_CAST:
        check_alike("out", result, out)
    return result if out is None else delivered(result, out)
