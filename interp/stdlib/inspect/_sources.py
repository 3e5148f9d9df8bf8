"""Where an object was defined, and the text that defined it."""

from __future__ import annotations

import sys
from linecache import getlines

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def unwrap(func: Any, *, stop: Any = None) -> Any:
    for _ in range(sys.getrecursionlimit() if hasattr(func, "__wrapped__") else 1):
        if not hasattr(func, "__wrapped__") or (stop and stop(func)):
            return func
        func = func.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


def _code_of(object: Any) -> Any:
    for kind, part in [
        (_sotto.MethodType, "__func__"),
        (_sotto.FunctionType, "__code__"),
        (_sotto.TracebackType, "tb_code"),
        (_sotto.FrameType, "f_code"),
    ]:
        if isinstance(object, kind):
            object = getattr(object, part)
    return object if isinstance(object, _sotto.CodeType) else None


def _file_of_module(module: Any) -> str | None:
    """Looks only in the dict, so that a module that loads on first use stays as it is."""
    return vars(module).get("__file__") if isinstance(module, _sotto.ModuleType) else None


def getfile(object: Any) -> str:
    if code := _code_of(object):
        return code.co_filename
    if not isinstance(object, (type, _sotto.ModuleType)):
        raise TypeError(
            "module, class, method, function, traceback, frame, or code object was expected, "
            f"got {type(object).__name__}"
        )
    is_class = isinstance(object, type)
    if file := getattr(getmodule(object), "__file__", None):
        return file
    raise TypeError(f"{object!r} is a built-in {'class' if is_class else 'module'}")


def getsourcefile(object: Any) -> str | None:
    file = getfile(object)
    return None if file.endswith(".so") or not (getlines(file) or getmodule(object)) else file


def getabsfile(object: Any) -> str:
    from os.path import abspath

    return abspath(getfile(object))


def getmodule(object: Any) -> Any:
    if isinstance(object, _sotto.ModuleType):
        return object
    code = (
        None if isinstance(object, (_sotto.FunctionType, _sotto.MethodType)) else _code_of(object)
    )
    if code is None:
        return sys.modules.get(getattr(object, "__module__", ""))
    modules = list(sys.modules.values())
    return next((module for module in modules if _file_of_module(module) == code.co_filename), None)


def _statements(lines: list[str]) -> list[tuple[int, int, int, list[str]]]:
    """For each logical line: where it starts and ends, its indentation, and its first words."""
    return [
        (start, end, column, lines[start].replace("(", " ").replace(":", " ").split())
        for start, end, column in _sotto.logical_lines("".join(lines))
    ]


def _find_class(lines: list[str], qualified_name: str) -> int:
    scopes: list[tuple[int, str]] = []
    decorated_from = None
    for start, _, column, words in _statements(lines):
        scopes = [scope for scope in scopes if scope[0] < column]
        keyword, name, *_ = [*words[words[:1] == ["async"] :], "", ""]
        first = start if decorated_from is None else decorated_from
        decorated_from = first if keyword.startswith("@") else None
        if keyword in ("class", "def"):
            scopes.append((column, name if keyword == "class" else f"{name}.<locals>"))
            if ".".join([part for _, part in scopes]) == qualified_name:
                return first
    raise OSError("could not find class definition")


def findsource(object: Any) -> tuple[list[str], int]:
    lines = getlines(getfile(object))
    if not lines:
        raise OSError("could not get source code")
    if code := _code_of(object):
        return lines, code.co_firstlineno - 1
    return lines, _find_class(lines, object.__qualname__) if isinstance(object, type) else 0


def _end_of_block(lines: list[str], first: int, has_body: bool) -> int:
    following = [row for row in _statements(lines) if row[1] > first]
    while has_body and len(following) > 1 and lines[following[0][0]].lstrip().startswith("@"):
        del following[0]
    if not following:
        raise OSError("lineno is out of bounds")
    _, end, margin, _ = following[0]
    for _, later_end, column, _ in following[1:] if has_body else ():
        if column <= margin:
            break
        end = later_end
    return end


def getsourcelines(object: Any) -> tuple[list[str], int]:
    object = unwrap(object)
    lines, first = findsource(object)
    name = code.co_name if (code := _code_of(object)) else ""
    if name == "<module>" or isinstance(object, _sotto.ModuleType):
        return lines, 0
    return lines[first : _end_of_block(lines, first, not name.startswith("<"))], first + 1


def getsource(object: Any) -> str:
    return "".join(getsourcelines(object)[0])
