"""Python's reserved words."""

from __future__ import annotations

import _sotto

kwlist = (
    "False None True and as assert async await break class continue def del elif else except "
    "finally for from global if import in is lambda nonlocal not or pass raise return try while "
    "with yield"
).split()
softkwlist = ["_", "case", "match"]


@_sotto.as_builtin
def iskeyword(word: str) -> bool:
    return word in kwlist


@_sotto.as_builtin
def issoftkeyword(word: str) -> bool:
    return word in softkwlist
