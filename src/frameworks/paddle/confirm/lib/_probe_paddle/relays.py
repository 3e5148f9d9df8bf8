"""Recognises a function that only hands its arguments on, inside `with` blocks.

Paddle skips its frame, as it does that of `@paddle.no_grad()`. No tensor op is lost by that.

The prediction has this rule for Sotto's bytecode (verdict/frames.c), which CPython's side cannot
ask, since it must judge programs that Sotto cannot run. A test holds the two to each other.
"""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import textwrap
from types import CodeType, FrameType

_LAYERS_OWN = ("__call__", "_dygraph_call_func")


def _is_name(node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute | ast.Starred):
        return _is_name(node.value) and getattr(node, "attr", "") not in ("T", "mT")
    if isinstance(node, ast.List):
        return all(map(_is_name, node.elts))
    return isinstance(node, ast.Name | ast.Constant)


def _is_plain_call(node: ast.expr | None) -> bool:
    if not isinstance(node, ast.Call):
        return False
    return all(map(_is_name, [node.func, *node.args, *(each.value for each in node.keywords)]))


@functools.cache
def _line_of_relay(code: CodeType, file: str) -> int | None:
    """Code compares equal across files, so the cache needs `file`."""
    try:
        function = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
    except (OSError, SyntaxError):
        return None
    if not isinstance(function, ast.FunctionDef):
        return None
    body = function.body[ast.get_docstring(function) is not None :]
    while len(body) == 1 and isinstance(body[0], ast.With):
        managers = [item.context_expr for item in body[0].items]
        if not all(_is_name(each) or _is_plain_call(each) for each in managers):
            return None
        body = body[0].body
    if len(body) == 1 and isinstance(body[0], ast.Return) and _is_plain_call(body[0].value):
        return code.co_firstlineno + body[0].lineno - 1
    return None


def calling_line() -> tuple[CodeType, int] | None:
    """What called the frame that Paddle is being offered, directly or as a layer."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        is_layers = module == "paddle.nn.layer.layers" and code.co_name in _LAYERS_OWN
        if not is_layers and not module.startswith(("paddle.jit.sot", __package__)):
            return code, frame.f_lineno
        frame = frame.f_back
    return None


def is_relay(code: CodeType, callers: list[tuple[CodeType, int] | None]) -> bool:
    """`callers` has the `calling_line` of each frame that Paddle was offered while `code` ran."""
    line = _line_of_relay(code, code.co_filename)
    own = [caller[1] for caller in callers if caller and caller[0] is code]
    return line is not None and len(own) == 1 and own[0] >= line
