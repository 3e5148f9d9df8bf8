"""One test, and how a function with parameters becomes several."""

from __future__ import annotations

import _sotto

from ._fixtures import closure, scope_of
from ._marks import Mark, ParameterSet, as_marks, ids_of, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ._config import Config
    from ._fixtures import Table


class Item:
    config: Config
    table: Table
    file: str  # absolute
    start: str  # the folder where the run began
    module: Any
    cls: Any = None
    instance: Any = None
    function: Any = None
    case: Any = None  # if it is a test of unittest's
    classes: tuple[str, ...] = ()
    name = originalname = ""

    def __init__(self, **fields: Any) -> None:
        self.marks: list[Mark] = []  # the nearest first
        self.arguments: list[str] = []
        self.fixturenames: list[str] = []
        self.params: dict[str, Any] = {}
        self.direct: dict[str, str] = {}  # the scope of each parameter that is no fixture's
        self.ids: list[str] = []
        vars(self).update(fields)

    def but(self, **fields: Any) -> Item:
        return Item(**vars(self) | {"marks": self.marks[:]} | fields)

    obj = property(lambda self: self.function)
    own_markers = property(lambda self: self.marks)
    keywords = property(lambda self: dict.fromkeys(self.words(), True))
    path = property(lambda self: __import__("pathlib").Path(self.file))

    @property
    def nodeid(self) -> str:
        file = self.file.removeprefix(f"{self.config.folder or self.start}/")
        return "::".join([file, *self.classes, self.name])

    @property
    def callspec(self) -> Any:
        if not self.ids:
            raise AttributeError("callspec")
        return __import__("types").SimpleNamespace(params=self.params, id="-".join(self.ids))

    def __getattr__(self, name: str) -> Any:
        if name in ("parent", "session", "fspath", "location", "stash", "user_properties"):
            raise _sotto.unsupported(f"pytest.Item.{name}")
        raise AttributeError(name)

    def words(self) -> list[str]:
        """What `-k` looks in."""
        folders = self.nodeid.partition("::")[0].split("/")
        return [*folders, *self.classes, self.name, *[it.name for it in self.marks]]

    def iter_markers(self, name: str | None = None) -> Iterator[Mark]:
        return (it for it in self.marks if name in (None, it.name))

    def get_closest_marker(self, name: str, default: Mark | None = None) -> Mark | None:
        return next(self.iter_markers(name), default)

    def add_marker(self, marker: Any, append: bool = True) -> None:
        added = as_marks(getattr(mark, marker) if isinstance(marker, str) else marker)
        self.marks = [*self.marks, *added] if append else [*added, *self.marks]


def _names(argnames: Any) -> list[str]:
    is_text = isinstance(argnames, str)
    return [it.strip() for it in argnames.split(",") if it.strip()] if is_text else list(argnames)


class Metafunc:
    """Multiplies an item by each set of parameters that it is given."""

    def __init__(self, item: Item) -> None:
        self.config, self.module, self.cls = item.config, item.module, item.cls
        self.function, self.definition = item.function, item
        self._items = [item]
        self._asked = [
            *item.config.getini("usefixtures"),
            *[name for name, all in item.table.items() if any(it.definition.autouse for it in all)],
            *[name for it in item.iter_markers("usefixtures") for name in it.args],
            *item.arguments,
        ]
        self._marked = {
            name: it.kwargs.get("indirect")
            for it in item.iter_markers("parametrize")
            for name in _names(it.args[0] if it.args else it.kwargs["argnames"])
        }
        direct = [name for name, indirect in self._marked.items() if not indirect]
        self.fixturenames = closure(self._asked, item.table, direct)

    def parametrize(
        self,
        argnames: Any,
        argvalues: Any,
        indirect: Any = False,
        ids: Any = None,
        scope: Any = None,
    ) -> None:
        names = _names(argnames)
        is_bare = isinstance(argnames, str) and len(names) == 1 and not argnames.endswith(",")
        sets = [
            it if type(it) is ParameterSet else ParameterSet((it,) if is_bare else it, [], None)
            for it in argvalues
        ]
        title = self.definition.name
        for name in names:
            if name not in self.fixturenames:
                raise ValueError(f"In {title}: function uses no argument {name!r}")
            if name in self._items[0].params:
                raise ValueError(f"In {title}: duplicate parametrization of {name!r}")
        for each in sets:
            if len(each.values) != len(names):
                raise ValueError(f"In {title}: the values {each.values} do not fit {names}")
        if not sets:
            why = Mark("skip", (f"got empty parameter set for ({', '.join(names)})",), {})
            sets, ids = [ParameterSet([None] * len(names), [why], "NOTSET")], None
        fixtures = names if indirect is True else indirect or ()
        direct = {name: scope or "function" for name in names if name not in fixtures}
        labelled = list(zip(sets, ids_of(names, sets, ids), strict=True))
        self._items = [
            item.but(
                params=item.params | dict(zip(names, each.values, strict=True)),
                direct=item.direct | direct,
                marks=[*each.marks, *item.marks],
                ids=[*item.ids, label],
            )
            for item in self._items
            for each, label in labelled
        ]

    def _take_fixture_parameters(self) -> None:
        item = self.definition
        for name in self.fixturenames:
            if name in self._marked:
                continue
            for each in reversed(item.table.get(name, [])):
                if each.definition.params is not None:
                    self.parametrize(name, each.definition.params, True, each.definition.ids)
                if each.definition.params is not None or name not in each.needs:
                    break

    def expand(self, hooks: list[Any]) -> list[Item]:
        """`hooks` are the `pytest_generate_tests` that apply. A `unittest` case stays one."""
        if self.definition.case is None:
            self._take_fixture_parameters()
            for hook in hooks:
                hook(self)
            for it in self.definition.iter_markers("parametrize"):
                self.parametrize(*it.args, **it.kwargs)
        for item in self._items:
            item.fixturenames = closure(self._asked, item.table, item.direct)
            item.name += f"[{'-'.join(item.ids)}]" if item.ids else ""
        return self._items


def wide_fixtures(item: Item) -> list[str]:
    """Those that are set up before a `unittest` class is."""
    scopes = {name: scope_of(name, item.table, item.direct) for name in item.fixturenames}
    return [name for name, scope in scopes.items() if scope not in ("class", "function")]
