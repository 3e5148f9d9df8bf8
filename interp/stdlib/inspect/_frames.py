"""The stack of calls, and what each frame holds."""

from __future__ import annotations

import sys
from collections import namedtuple
from linecache import getlines
from traceback import walk_stack, walk_tb

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CO_VARARGS = 0x04
CO_VARKEYWORDS = 0x08

Arguments = namedtuple("Arguments", "args varargs varkw")
ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")
Traceback = namedtuple("Traceback", "filename lineno function code_context index")
FrameInfo = namedtuple("FrameInfo", "frame filename lineno function code_context index")


def currentframe() -> Any:
    return sys._getframe(1)


def getlineno(frame: Any) -> int:
    return frame.f_lineno


def _describe(code: Any, lineno: int, context: int) -> Traceback:
    lines = getlines(code.co_filename) if context > 0 else []
    if not lines:
        return Traceback(code.co_filename, lineno, code.co_name, None, None)
    start = max(0, min(lineno - 1 - context // 2, len(lines) - context))
    shown = lines[start : start + context]
    return Traceback(code.co_filename, lineno, code.co_name, shown, lineno - 1 - start)


def getframeinfo(frame: Any, context: int = 1) -> Traceback:
    if isinstance(frame, _sotto.TracebackType):
        return _describe(frame.tb_frame.f_code, frame.tb_lineno, context)
    return _describe(frame.f_code, frame.f_lineno, context)


def _records(places: Any, context: int) -> list[Any]:
    return [FrameInfo(frame, *_describe(frame.f_code, line, context)) for frame, line in places]


def getouterframes(frame: Any, context: int = 1) -> list[Any]:
    return _records(walk_stack(frame) if frame else (), context)


def getinnerframes(tb: Any, context: int = 1) -> list[Any]:
    return _records(walk_tb(tb), context)


def stack(context: int = 1) -> list[Any]:
    return getouterframes(sys._getframe(1), context)


def trace(context: int = 1) -> list[Any]:
    return getinnerframes(sys.exc_info()[2], context)


def getargs(co: Any) -> Arguments:
    count = co.co_argcount + co.co_kwonlyargcount
    starred = iter(co.co_varnames[count:])
    return Arguments(
        list(co.co_varnames[:count]),
        next(starred) if co.co_flags & CO_VARARGS else None,
        next(starred) if co.co_flags & CO_VARKEYWORDS else None,
    )


def getargvalues(frame: Any) -> ArgInfo:
    args, varargs, varkw = getargs(frame.f_code)
    return ArgInfo(args, varargs, varkw, frame.f_locals)
