"""A program for the project's Python. It prints what the pytest plug-ins that it is given bring.

Each argument is an entry point's name and value. Each line is such a name, a kind and a word.
"""

from __future__ import annotations

import sys
from importlib import import_module
from inspect import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def _settings(declare: Any) -> list[str]:
    """Those that a `pytest_addoption` adds."""
    names: list[str] = []
    pytest: Any = import_module("pytest")
    parser = pytest.Parser(_ispytest=True)
    parser.addini = lambda name, *_, **traits: names.extend([name, *traits.get("aliases", ())])
    offered = {"parser": parser, "pluginmanager": pytest.PytestPluginManager()}
    declare(**{name: offered[name] for name in signature(declare).parameters})
    return names


def _is_autouse(member: Any) -> bool:
    places = ("_fixture_function_marker", "_pytestfixturefunction")
    return any(getattr(getattr(member, it, None), "autouse", None) is True for it in places)


def _only_registers_marks(hook: Any) -> bool:
    return hasattr(hook, "__code__") and set(hook.__code__.co_names) <= {"addinivalue_line"}


def _brought(plugin: Any) -> Iterator[tuple[str, str]]:
    for name in dir(plugin):
        member = getattr(plugin, name)
        if name == "pytest_plugins":
            for other in member.split(",") if isinstance(member, str) else member:
                yield from _brought(import_module(other))
        elif name == "pytest_addoption":
            yield from (("setting", it) for it in _settings(member))
        elif name.startswith("pytest_") and callable(member):
            if not (name == "pytest_configure" and _only_registers_marks(member)):
                yield "hook", name
        elif _is_autouse(member):
            yield "fixture", name


def main() -> None:
    assert _is_autouse(import_module("pytest").fixture(autouse=True)(main))
    out, sys.stdout = sys.stdout, sys.stderr
    for name, value in [it.split("=", 1) for it in sys.argv[1:]]:
        module, _, path = value.partition("[")[0].partition(":")
        try:
            plugin = import_module(module.strip())
            for step in path.replace(".", " ").split():
                plugin = getattr(plugin, step)
            found = list(_brought(plugin))
        except Exception as error:
            found = [("failure", type(error).__name__)]
        for kind, word in found:
            print(name, kind, word, sep="\t", file=out)


if __name__ == "__main__":
    main()
