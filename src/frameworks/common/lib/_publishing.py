"""How a family of functions joins a framework's API: at once, or on first use."""

from __future__ import annotations

import sys

import _sotto
from _tensor import Tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")


class _DeferredMethod:
    """Stands in `Tensor` until its module has been loaded, which replaces it."""

    def __init__(self, module: str, name: str) -> None:
        self.module, self.name = module, name

    def __get__(self, instance: Tensor | None, owner: type) -> object:
        __import__(self.module)
        return getattr(owner if instance is None else instance, self.name)


class Api:
    """The names of a package and the methods of `Tensor`.

    A call whose keywords do not fit goes to `call` in the package's module `_aliases`.
    `prepare` is given each function that is published.
    """

    def __init__(self, package: str, prepare: Callable[[Any], None] | None = None) -> None:
        self.package, self.namespace, self.prepare = package, vars(sys.modules[package]), prepare
        self.deferred: dict[str, str] = {}  # for each name, the module that will publish it

        def respell(function: Any, error: TypeError, /, *args: Any, **kwargs: Any) -> Any:
            aliases = __import__(f"{package}._aliases", fromlist=["call"])
            return aliases.call(function, error, args, kwargs)

        self.respell = respell

    def defer(
        self, module: str, methods: str = "", functions: str = "", tensor_methods: str = ""
    ) -> None:
        """Promises that `module` publishes these names, so that start-up need not run it."""
        for name in functions.split():
            self.deferred[name] = module
        for name in methods.split() + tensor_methods.split():
            self.deferred[name] = module
            setattr(Tensor, name, _DeferredMethod(module, name))

    def loader(self, submodules: list[str]) -> Callable[[str], Any]:
        """The package's `__getattr__`. A trace that needs it loads and starts again: no break."""

        def load(name: str) -> Any:
            if name in submodules or name in self.deferred:
                __import__(f"{self.package}.{name}" if name in submodules else self.deferred[name])
                if name in self.namespace:
                    return self.namespace[name]
            raise AttributeError(f"module '{self.package}' has no attribute '{name}'")

        return load

    def respelled(self, definition: T) -> T:
        """Lets a function of a submodule take the other spellings, as the package's own do."""
        definition.__fallback__ = self.respell  # type: ignore[attr-defined]
        if self.prepare:
            self.prepare(definition)
        return definition

    def publish(self, **names: object) -> None:
        """Makes each an attribute of the package."""
        self.namespace.update(names)

    def function(self, definition: T, name: str = "") -> T:
        """Publishes `package.f(...)`."""
        name = name or definition.__name__  # type: ignore[attr-defined]
        # Here and below, a module that is loaded late leaves alone what the program has put there.
        if name not in self.deferred or name not in self.namespace:
            self.namespace[name] = definition
        return self.respelled(definition)

    def tensor_method(self, definition: T, name: str = "") -> T:
        """Publishes `x.f(...)`."""
        name = name or definition.__name__  # type: ignore[attr-defined]
        if name not in self.deferred or isinstance(vars(Tensor).get(name), _DeferredMethod):
            setattr(Tensor, name, definition)
        return self.respelled(definition)

    def method(self, definition: T, name: str = "") -> T:
        """Publishes both `package.f(x, ...)` and `x.f(...)`."""
        return self.tensor_method(self.function(definition, name), name)

    def also_named(self, **names: object) -> None:
        """Publishes functions as `method` does, under other names than their own."""
        for name, definition in names.items():
            self.method(definition, name)


def refuse(api: str, **options: object) -> None:
    """Reports as unsupported the first of these options that is true."""
    for option, is_used in options.items():
        if is_used:
            raise _sotto.unsupported(f"the `{option}` option of {api}")


def at_once(package: str, **families: str) -> None:
    """Each keyword is a submodule, with the names that it gives to `package`."""
    namespace = vars(sys.modules[package])
    for family, names in families.items():
        __import__(f"{package}.{family}")
        defined = vars(sys.modules[f"{package}.{family}"])
        for name in names.split():
            namespace[name] = defined[name]


def on_demand(package: str, submodules: str = "", **families: str) -> Callable[[str], Any]:
    """A `__getattr__` for `package`. The keywords are as for `at_once`.

    The package never gains a family's name, since a trace that found it missing relies on that.
    """
    namespace = vars(sys.modules[package])
    homes = {name: family for family, names in families.items() for name in names.split()}

    def load(name: str) -> Any:
        if name in submodules.split():
            __import__(f"{package}.{name}")
        elif name in homes:
            __import__(f"{package}.{homes[name]}")  # a `fromlist` would seek such a submodule
            return getattr(sys.modules[f"{package}.{homes[name]}"], name)
        else:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return namespace[name]

    return load
