"""`--capture` under CPython: the user's source gets a decorator that offers each definition."""

from __future__ import annotations

import ast
import builtins
import dis
import importlib.machinery
import inspect
import sys
from types import CodeType
from typing import Any

from . import places, stand_ins
from .places import Place
from .record import Record

_OFFER = "__sotto_offer__"

_names: list[str] = []
_definitions: dict[int, list[Place]] = {}
_wrapped: list[tuple[int, Any, Any]] = []  # a target, its function, and the wrapper
_misjudged: set[int] = set()


def _offers(name: str) -> bool:
    return any(name in wanted.split(".")[-2:] for wanted in _names)


def compile_source(source: Any, file: str) -> CodeType:
    tree = ast.parse(source, file) if _names else source
    for node in ast.walk(tree) if _names else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and _offers(node.name):
            node.decorator_list.append(ast.copy_location(ast.Name(_OFFER, ast.Load()), node))
    if _names:
        tree.body += ast.parse(f"{_OFFER}(globals())").body
    return compile(tree, file, "exec", dont_inherit=True)


def _rewrite_users_modules() -> None:
    """Their cached bytecode is neither read nor written."""
    loader: Any = importlib.machinery.SourceFileLoader
    get_code = loader.get_code

    def rewritten(self: Any, name: str) -> CodeType:
        if not places.is_users_file(self.path):
            return get_code(self, name)
        return compile_source(self.get_data(self.path), self.path)

    loader.get_code = rewritten


def _returns_value(function: Any) -> bool:
    names = [each.opname for each in dis.get_instructions(function)]
    pairs = zip(names, names[1:], strict=False)
    return any(name == "RETURN_VALUE" and before != "LOAD_CONST" for before, name in pairs)


def _is_users(module: object) -> bool:
    file = getattr(module, "__file__", None)
    return places.is_users_file(file) if file else module is sys.modules["__main__"]


def _watch(target: int, function: Any) -> Any:
    """Several names, or one name in several ways, may lead to a function. One wrapper will do."""
    function = next((inner for _, inner, wrapper in _wrapped if wrapper is function), function)
    _wrapped.append((target, function, stand_ins.in_use().capture(function)))
    return _wrapped[-1][2]


def install(record: Record, names: list[str], main_name: str) -> None:
    if not names:
        return
    _names.extend(names)

    def found(target: int) -> None:
        _definitions.setdefault(target, record.users_places(record.running_steps()))

    stand_ins.add_module(
        "_targets",
        names=lambda: names,
        main_name=lambda: main_name,
        found=found,
        watch=_watch,
        misjudged=_misjudged.add,
        returns_value=_returns_value,
        is_users=_is_users,
    )
    import _check

    def offer(made: Any) -> Any:
        if isinstance(made, dict):
            return _check.offer_exports(made)
        return _check.offer_definition(made, made.__module__)

    setattr(builtins, _OFFER, offer)
    _rewrite_users_modules()


def _was_called(record: Record, function: Any) -> bool:
    """A decorator's code may be that of many functions, so it is the innermost that tells."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return id(code) in record.traced or any(code is each for each, _ in record.functions)


def add_verdicts(record: Record) -> None:
    for target, name in enumerate(_names):
        if target not in _definitions:
            complaint = f"no function, method or layer class named `{name}` was defined"
        elif target in _misjudged:
            complaint = f"`{name}` seemed to build a layer, but it returned none"
        elif not any(_was_called(record, it) for at, it, _ in _wrapped if at == target):
            complaint = f"`{name}` was never called"
        else:
            continue
        record.add_verdict("missing-target", complaint, _definitions.get(target, []))
