"""Turns CPython's code objects and offsets into places in the user's program, as Sotto has them."""

from __future__ import annotations

import dis
import functools
import io
import os
import re
import sys
import sysconfig
import tokenize
from types import CodeType
from typing import NamedTuple

_STANDARD_LIBRARY = os.path.join(sysconfig.get_path("stdlib"), "")
_NO_WORK = ("EXTENDED_ARG", "TO_BOOL", "COPY", "GET_ITER", "FOR_ITER")

frameworks: list[str] = []
_typed_lines: list[str] = []  # of `-c`
_typed_codes: dict[int, CodeType] = {}


class Place(NamedTuple):
    """Lines count from 1, and columns count code points from 0."""

    file: str
    function: str
    line: int
    column: int
    end_line: int
    end_column: int


def adopt_typed(text: str, module: CodeType) -> CodeType:
    """Generated code is called "<string>" too, so the user's is known by identity."""
    _typed_lines[:] = io.StringIO(text, newline=None).readlines()
    return adopt(module)


def adopt(module: CodeType) -> CodeType:
    codes = [module]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    _typed_codes.update((id(code), code) for code in codes)
    return module


@functools.cache
def _lines_of(file: str) -> list[str]:
    try:
        with tokenize.open(file) as source:
            return source.readlines()
    except (OSError, SyntaxError, ValueError):
        return _typed_lines if file == "<string>" else []


def _line(file: str, number: int) -> str:
    return "".join(_lines_of(file)[number - 1 : number]).rstrip()


@functools.cache
def is_users_file(file: str) -> bool:
    """An installed module counts if it is written for a framework, as a library of models is."""
    installed = re.search(r".*/(?:site|dist)-packages/(\w+)", file)
    if file.startswith("<") or any(_is_in(name, file) for name in frameworks):
        return False
    if not installed:
        return not file.startswith(_STANDARD_LIBRARY)
    imports = rf"(?m)^(?:import|from) +(?:{'|'.join(frameworks)})\b"
    return installed[1] not in frameworks and bool(re.search(imports, "".join(_lines_of(file))))


def _is_in(package: str, file: str) -> bool:
    folders = getattr(sys.modules.get(package), "__path__", ())
    return any(file.startswith(os.path.join(folder, "")) for folder in folders)


def is_users(code: CodeType) -> bool:
    return id(code) in _typed_codes or is_users_file(code.co_filename)


def _qualified_name(code: CodeType) -> str:
    """Python 3.10 keeps none, so it is read from the indentation of the source."""
    name = code.co_name
    lines = _lines_of(code.co_filename)[: code.co_firstlineno]
    limit = len(lines[-1]) - len(lines[-1].lstrip()) if lines else 0
    for text in reversed(lines):
        found = re.match(
            r"(\s*)(def|class)\s+(\w+)|(\s*)(?:if|for|with|try|else|while)\b.*:$", text
        )
        if found and (indent := len(found[1] or found[4] or "")) < limit:
            limit = indent
            if found[2]:
                name = f"{found[3]}{'.<locals>' * (found[2] == 'def')}.{name}"
    return name


def _whole_line(code: CodeType, number: int) -> Place:
    text = _line(code.co_filename, number)
    indent = len(text) - len(text.lstrip())
    name = getattr(code, "co_qualname", None) or _qualified_name(code)
    return Place(code.co_filename, name, number, indent, number, len(text))


def definition_of(code: CodeType) -> Place:
    """The line of its `def`, which follows any decorators."""
    first = code.co_firstlineno
    lines = _lines_of(code.co_filename)[first - 1 :] if code.co_name.isidentifier() else []
    skipped = next((i for i, text in enumerate(lines) if re.match(r"\s*def\s", text)), 0)
    return _whole_line(code, first + skipped)


def is_call_of(call: Place, callee: Place) -> bool:
    rest = _line(callee.file, callee.end_line)[callee.end_column :]
    return call[:4] == callee[:4] and call > callee and rest.startswith("(")


def line_of(code: CodeType, offset: int) -> int:
    lines = (line for start, end, line in code.co_lines() if start <= offset < end)
    return next(lines, None) or code.co_firstlineno


def _stands_for_statement(instruction: dis.Instruction, before: dis.Instruction) -> bool:
    if instruction.opname.endswith("NONE") and instruction.positions and before.positions:
        return instruction.positions[::2] != before.positions[::2]
    return instruction.opname in _NO_WORK or "_IF_" in instruction.opname


def place_of(code: CodeType, offset: int) -> Place:
    """CPython gives a test or a loop the whole statement, and Sotto the value that it is about."""
    if not hasattr(code, "co_positions"):
        return _whole_line(code, line_of(code, offset))
    done = [each for each in dis.get_instructions(code) if each.offset <= offset]
    while len(done) > 1 and _stands_for_statement(done[-1], done[-2]):
        done.pop()
    line, end_line, column, end_column = done and done[-1].positions or (None,) * 4
    if not line or not end_line or column is None or not end_column:
        return (
            _whole_line(code, line) if line and line != code.co_firstlineno else definition_of(code)
        )
    file = code.co_filename
    column, end_column = (
        len(_line(file, number).encode(errors="replace")[:size].decode(errors="replace"))
        for number, size in ((line, column), (end_line, end_column))
    )
    return Place(file, code.co_qualname, line, column, end_line, end_column)
