"""Fixtures: what defines one, and when each is set up and torn down."""

from __future__ import annotations

import inspect

import _sotto

from ._outcomes import Failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ._nodes import Item

    Table = dict[str, list["Fixture"]]  # the one that overrides comes last

SCOPES = ("session", "package", "module", "class", "function")

# Those of pytest and of its common plug-ins that Sotto lacks. Any other name is the test's mistake.
_LACKING = frozenset(
    "benchmark cache capfd capfdbinary capsysbinary capteesys doctest_namespace mocker pytester"
    " record_property record_testsuite_property record_xml_attribute subtests testdir tmpdir"
    " tmpdir_factory worker_id".split()
)


class FixtureLookupError(LookupError):
    pass


def needed_arguments(function: Any, is_method: bool) -> list[str]:
    """Those with no default, less the ones that `mock.patch` fills."""
    names = [
        it.name
        for it in inspect.signature(function).parameters.values()
        if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY) and it.default is it.empty
    ]
    patches = getattr(function, "_patching", (None, None, ()))[2]
    return names[is_method + sum(patch._passes_argument for patch in patches) :]


class Definition:
    """What the decorator gives."""

    def __init__(
        self,
        function: Any,
        *,
        scope: Any = "function",
        params: Any = None,
        autouse: bool = False,
        ids: Any = None,
        name: str | None = None,
    ) -> None:
        self.function, self.scope, self.autouse, self.ids = function, scope, autouse, ids
        self.params = None if params is None else list(params)
        self.name = name
        if callable(scope):
            raise _sotto.unsupported("a function as the scope of a fixture")
        if scope not in SCOPES:
            raise ValueError(f"a fixture's scope is one of {', '.join(SCOPES)}, not {scope!r}")

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        name = self.function.__name__
        raise Failed(f'Fixture "{name}" called directly; a test asks for it as a parameter')


def fixture(fixture_function: Any = None, **options: Any) -> Any:
    if fixture_function is None:
        return lambda function: Definition(function, **options)
    return Definition(fixture_function, **options)


class Fixture:
    """A definition as found in one module or class."""

    def __init__(self, name: str, definition: Definition, folder: str, is_method: bool) -> None:
        self.name, self.definition, self.folder, self.is_method = (
            name,
            definition,
            folder,
            is_method,
        )
        self.scope: str = definition.scope
        function = definition.function
        self.needs = needed_arguments(
            getattr(function, "__func__", function),
            is_method and not isinstance(function, staticmethod),
        )


def extended(table: Table, members: dict[str, Any], folder: str, is_class: bool = False) -> Table:
    """A table with the fixtures among `members` on top."""
    table = dict(table)
    for key in sorted(members):
        if type(definition := members[key]) is Definition:
            name = definition.name or key
            table[name] = [*table.get(name, ()), Fixture(name, definition, folder, is_class)]
    return table


def closure(names: list[str], table: Table, given: Any = ()) -> list[str]:
    """All that these names need, with the widest scopes first. Those `given` are parameters."""
    found: dict[str, None] = {}

    def visit(name: str) -> None:
        if name in found:
            return
        found[name] = None
        for each in reversed(table.get(name, []) if name not in given else []):
            for need in each.needs:
                visit(need)
            if name not in each.needs:
                break

    for name in names:
        visit(name)
    return sorted(found, key=lambda it: SCOPES.index(scope_of(it, table, given)))


def scope_of(name: str, table: Table, given: Any) -> str:
    return table[name][-1].scope if name in table and name not in given else "function"


class _Value:
    """A fixture that is set up, or has failed to be."""

    def __init__(self, fixture: Fixture | None, item: Item) -> None:
        self.fixture, self.item = fixture, item
        self.value: Any = None
        self.error: BaseException | None = None
        self.finalizers: list[Callable[[], object]] = []
        self.uses: list[_Value] = []

    def serves(self, item: Item | None) -> bool:
        own, fixture = self.item, self.fixture
        if item is None or fixture is None or fixture.scope == "function":
            return item is own
        names = [name for name in (fixture.name, *fixture.needs) if name in item.fixturenames]
        return self._is_in_scope(item, fixture) and all(
            _same(item.params.get(name), own.params.get(name)) for name in names
        )

    def _is_in_scope(self, item: Item, fixture: Fixture) -> bool:
        if fixture.scope == "class":
            return item is self.item or (item.cls is not None and item.cls is self.item.cls)
        if fixture.scope == "module":
            return item.module is self.item.module
        return self.outlasts(item.file)

    def outlasts(self, file: str) -> bool:
        """Whether it stays for the tests of another file."""
        fixture = self.fixture
        return fixture is not None and (
            fixture.scope == "session"
            or (fixture.scope == "package" and file.startswith(fixture.folder + "/"))
        )


def _same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) and isinstance(a, (str, int, float)) and a == b)


class Stack:
    """The fixtures that are set up just now."""

    def __init__(self) -> None:
        self.values: list[_Value] = []

    def tear_down(self, stays: Callable[[_Value], bool]) -> list[BaseException]:
        """Ends the others, and what uses them, the latest first. Returns what they raised."""
        ending: list[_Value] = []
        for value in self.values:
            if not stays(value) or any(used in ending for used in value.uses):
                ending.append(value)
        ending.sort(key=lambda it: SCOPES.index(it.fixture.scope if it.fixture else "function"))
        errors = []
        for value in reversed(ending):
            self.values.remove(value)
            while value.finalizers:
                try:
                    value.finalizers.pop()()
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    errors.append(error)
        return errors


def _finish(name: str, generator: Iterator[Any]) -> None:
    for _ in generator:
        raise Failed(f"fixture {name} has more than one 'yield'")


class FixtureRequest:
    """A test's view of the fixtures, or with `outer`, that of a fixture which it needs."""

    def __init__(
        self, stack: Stack, item: Item, outer: FixtureRequest | None = None, fixture: Any = None
    ) -> None:
        self._stack, self._own = stack, _Value(fixture, item)
        self._chain: list[Fixture] = [*outer._chain, fixture] if outer else []
        self._item, self.config, self.module, self.cls = item, item.config, item.module, item.cls
        self.function, self.fixturenames = item.function, item.fixturenames
        self.fixturename = fixture and fixture.name
        self.scope = fixture.scope if fixture else "function"
        if fixture and fixture.name in item.params:
            self.param = item.params[fixture.name]

    instance = property(lambda self: self._item.instance if self.scope == "function" else None)
    keywords = property(lambda self: self._item.keywords)
    path = property(lambda self: self._item.path)

    @property
    def node(self) -> Item:
        if self.scope != "function":
            raise _sotto.unsupported(f"request.node in a fixture of {self.scope} scope")
        return self._item

    @property
    def session(self) -> None:
        raise _sotto.unsupported("request.session")

    def applymarker(self, marker: Any) -> None:
        self._item.add_marker(marker)

    def addfinalizer(self, finalizer: Callable[[], object]) -> None:
        if not self._chain and self._own not in self._stack.values:
            self._stack.values.append(self._own)
        self._own.finalizers.append(finalizer)

    def _find(self, name: str) -> Fixture:
        """One that overrides another may ask for it under its own name."""
        waiting = [each for each in self._item.table.get(name, ()) if each not in self._chain]
        if waiting:
            return waiting[-1]
        if name in _LACKING:
            raise _sotto.unsupported(f"the fixture {name}")
        if name in self._item.table:
            raise FixtureLookupError(f"fixture {name!r} depends on itself")
        raise FixtureLookupError(f"fixture {name!r} not found")

    def getfixturevalue(self, argname: str) -> Any:
        item = self._item
        if argname == "request":
            return self
        if argname in item.direct:
            self._check_scope(argname, item.direct[argname])
            return item.params[argname]
        fixture = self._find(argname)
        self._check_scope(argname, fixture.scope)
        value = next((it for it in self._stack.values if it.fixture is fixture), None)
        value = value or FixtureRequest(self._stack, item, self, fixture)._set_up(fixture)
        self._own.uses.append(value)
        if value.error is not None:
            raise value.error
        return value.value

    def _check_scope(self, name: str, scope: str) -> None:
        if SCOPES.index(scope) > SCOPES.index(self.scope):
            raise Failed(
                f"ScopeMismatch: {self.fixturename}, of {self.scope} scope, asks for {name}, "
                f"of {scope} scope"
            )

    def _set_up(self, fixture: Fixture) -> _Value:
        own, item, function = self._own, self._item, fixture.definition.function
        if fixture.definition.params is not None and fixture.name not in item.params:
            raise Failed(f"fixture {fixture.name} has parameters, which this test cannot take")
        arguments = {name: self.getfixturevalue(name) for name in fixture.needs}
        if fixture.is_method:
            function = function.__get__(item.instance, item.cls)
        try:
            own.value = function(**arguments)
            if isinstance(own.value, _sotto.GeneratorType) and inspect.isgeneratorfunction(
                inspect.unwrap(function)
            ):
                generator = own.value
                own.value = next(generator, own)
                if own.value is own:
                    raise ValueError(f"{fixture.name} did not yield a value")
                own.finalizers.append(lambda: _finish(fixture.name, generator))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            own.error = error
        finally:
            self._stack.values.append(own)
        return own
