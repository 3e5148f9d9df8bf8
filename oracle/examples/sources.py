"""Finds the examples in Paddle's docstrings, and makes programs of them that take notes."""

import ast
import importlib
import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MODULES = """paddle paddle.nn paddle.nn.functional paddle.nn.initializer paddle.nn.utils
    paddle.linalg paddle.optimizer paddle.optimizer.lr paddle.regularizer paddle.io paddle.amp
    paddle.autograd paddle.jit""".split()


def _with_members(name: str, thing: Any) -> Iterator[tuple[str, Any]]:
    yield name, thing
    for member in sorted(vars(thing)) if inspect.isclass(thing) else ():
        if member[0] != "_":
            yield f"{name}.{member}", getattr(thing, member, None)


def _documented() -> Iterator[tuple[str, Any]]:
    import paddle

    for module in map(importlib.import_module, MODULES):
        for name in sorted(set(module.__all__)):
            yield from _with_members(f"{module.__name__}.{name}", getattr(module, name, None))
    for name in dir(paddle.Tensor):
        if name[0] != "_":
            yield f"paddle.Tensor.{name}", getattr(paddle.Tensor, name, None)
    yield from _with_members("paddle.static.InputSpec", paddle.static.InputSpec)


def examples() -> Iterator[tuple[str, str]]:
    """The name and source of each, once."""
    seen = set()
    for name, thing in _documented():
        doc = getattr(thing, "__doc__", None)
        parts = doc.split(".. code-block::") if isinstance(doc, str) else []
        for number, block in enumerate(part for part in parts if ">>>" in part):
            source = "\n".join(re.findall(r"^\s*(?:>>>|\.\.\.)(?: |$)(.*)$", block, re.M)) + "\n"
            if source not in seen:
                seen.add(source)
                yield f"{name}-{number}", source


def _noting(statement: ast.stmt, label: str) -> str:
    for call in ast.walk(statement):
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) == "print":
            call.func = ast.Name("_print")
            call.args.insert(0, ast.Constant(label))
    text = ast.unparse(statement)
    is_bare = isinstance(statement, ast.Expr) and not text.startswith("_print")
    return f"_note({label!r}, ({text}))" if is_bare else text


def program(name: str, source: str) -> str:
    lines, assigned = [Path(__file__).with_name("notes.py").read_text()], set()
    if not re.search(r"initializer|\.(rand|randn|uniform|randint|seed|\w*rng_state)-", name):
        lines.append("_fix_random_values()")
    for statement in ast.parse(source).body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        label = f"line {statement.lineno}: {ast.unparse(statement).splitlines()[0][:110]}"
        lines.append(_noting(statement, label))
        if stored and not isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            lines.append(f"_names({'after ' + label!r}, {sorted(stored)!r})")
            assigned |= stored
    lines.append(f"_names('at the end', {sorted(assigned)!r})")
    return "\n".join(lines) + "\n"


def notes_in(output: str) -> dict[str, Any]:
    return dict(json.loads(line[2:]) for line in output.splitlines() if line.startswith("@@["))
