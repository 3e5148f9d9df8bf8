"""Imports test files, and the `conftest.py` files above them."""

from __future__ import annotations

import os
import sys

import _sotto

from . import _explain, _standard
from ._config import Parser, config_for
from ._fixtures import extended, needed_arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._config import Config
    from ._fixtures import Table

_HOOKS = frozenset(
    "addoption collection_modifyitems configure generate_tests plugins runtest_setup"
    " runtest_teardown unconfigure".split()
)
# These only add to pytest's own report.
_IDLE_HOOKS = frozenset("assertrepr_compare report_header terminal_summary".split())
_PROJECT_FILES = ("setup.py", "pyproject.toml", ".git")


def _holds(folder: str, *names: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in names)


def _put_first(folder: str) -> None:
    if folder in sys.path:
        sys.path.remove(folder)
    sys.path.insert(0, folder)


def _enter(path: str) -> str:
    """Puts the file's folder and its package's on `sys.path`, and returns the module's name."""
    folder, file = os.path.split(os.path.realpath(path))
    parts = [os.path.splitext(os.path.basename(path))[0]]
    _put_first(folder)
    while _holds(folder, "__init__.py") and os.path.basename(folder).isidentifier():
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    _put_first(folder)
    return ".".join(parts)


def load(path: str) -> tuple[Any, Any]:
    """The module, and its code. Its `assert` statements keep their values."""
    name = _enter(path)
    package, _, leaf = name.rpartition(".")
    if package:
        __import__(package)
    with open(path, "rb") as file:
        _explain.sources[path] = file.read()
    code = _sotto.compile_tests(_explain.sources[path], path)
    known = sys.modules.get(name)
    if getattr(known, "__file__", None) == os.path.realpath(path):
        return known, code
    module = sys.modules[name] = _sotto.ModuleType(name)
    module.__file__, module.__package__ = os.path.abspath(path), package
    exec(code, vars(module))
    if package:
        setattr(sys.modules[package], leaf, module)
    return module, code


def call_hook(hook: Any, **offered: Any) -> Any:
    for name in (names := needed_arguments(hook, False)):
        if name not in offered:
            raise _sotto.unsupported(f"the argument `{name}` of {hook.__name__}")
    return hook(**{name: offered[name] for name in names})


def conftests_of(file: str, start: str) -> list[str]:
    """The outermost first. The search ends at the project's folder."""
    folder = os.path.dirname(file)
    found: list[str] = []
    top = config_for(folder).folder
    is_under_start = file.startswith(f"{start}/")
    while True:
        if os.path.isfile(path := os.path.join(folder, "conftest.py")):
            found.insert(0, path)
        is_last = _holds(folder, *_PROJECT_FILES) or (is_under_start and folder == start)
        if folder == top or (top is None and is_last) or folder == "/":
            return found
        folder = os.path.dirname(folder)


class World:
    """The modules and fixtures that files share if they have a `conftest.py` in common.

    Any other file begins anew, for in another folder the same names mean other modules.
    """

    def __init__(self, root: str | None, config: Config, search_path: list[str]) -> None:
        self.root, self.config = root, config
        self._plugins: dict[str, list[Any]] = {}  # of each conftest
        self._tables: dict[str, Table] = {"": extended({}, vars(_standard), "")}
        self._failures: dict[str, BaseException] = {}
        extra = [os.path.join(config.folder or "", it) for it in config.getini("pythonpath")]
        sys.path[:] = [*map(os.path.normpath, extra), *search_path]

    def _plugins_in(self, module: Any) -> list[Any]:
        for name in vars(module):
            if name.startswith("pytest_") and name[7:] not in _HOOKS | _IDLE_HOOKS:
                if callable(vars(module)[name]):
                    raise _sotto.unsupported(f"the hook {name}, in {module.__file__},")
        names = vars(module).get("pytest_plugins", ())
        others = []
        for name in [names] if isinstance(names, str) else names:
            if _sotto.find_origin(name) in (None, True):
                raise _sotto.unsupported(f"the pytest plug-in {name}")
            __import__(name)
            others += self._plugins_in(sys.modules[name])
        return [*others, module]

    def _add(self, conftest: str, shown: str, table: Table) -> None:
        sys.modules.pop("conftest", None)
        plugins = self._plugins_in(load(shown)[0])
        for plugin in plugins:
            table = extended(table, vars(plugin), os.path.dirname(conftest))
            if hook := vars(plugin).get("pytest_addoption"):
                call_hook(hook, parser=Parser(self.config))
            if hook := vars(plugin).get("pytest_configure"):
                call_hook(hook, config=self.config)
        self._plugins[conftest], self._tables[conftest] = plugins, table

    def enter(self, conftests: list[str], start: str) -> Table:
        """Loads those that are new, and returns the fixtures that they give."""
        table = self._tables[""]
        for conftest in conftests:
            if conftest in self._failures:
                raise self._failures[conftest]
            if conftest not in self._tables:
                try:
                    self._add(conftest, conftest.removeprefix(f"{start}/"), table)
                except BaseException as error:
                    self._failures[conftest] = error
                    raise
            table = self._tables[conftest]
        return table

    def members(self, conftests: Any, name: str) -> list[tuple[str, Any]]:
        """What each defines under this name, the nearest first, and the folder where it does."""
        return [
            (os.path.dirname(conftest), vars(plugin)[name])
            for conftest in reversed(self._plugins if conftests is None else conftests)
            for plugin in self._plugins[conftest]
            if name in vars(plugin)
        ]
