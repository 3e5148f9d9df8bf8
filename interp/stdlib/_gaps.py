"""What the interpreter asks when one of Sotto's own modules, but a framework's, lacks a name."""

from __future__ import annotations

import _host
import _tensor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import NoReturn

# CPython's version of these would look at its own frames, modules or state, and not the program's.
_OWN = frozenset(
    "abc atexit builtins dataclasses gc importlib inspect linecache logging random sotto sys"
    " traceback types unittest warnings weakref".split()
)
_TWINS = ("_io", "_operator", "_weakref")  # CPython's hold most of what their public halves do
_HOSTED_ANYWAY = frozenset(
    "importlib.metadata importlib.resources logging.handlers sys.abiflags sys.base_exec_prefix"
    " sys.base_prefix sys.exec_prefix sys.hash_info sys.int_info sys.platlibdir sys.prefix"
    " sys.stdlib_module_names".split()
)


def _is_for_the_host(name: str) -> bool:
    top = name.partition(".")[0]
    return name in _HOSTED_ANYWAY or not (top in _OWN or top.startswith(("_", "opcheck", "sotto")))


def _hosted(name: str) -> object:
    """To a trace, this is an import of the library's, and so no break."""
    from _outside import standard

    return _host.watch(standard, name) if _host.is_tracing() else standard(name)


def attribute(module: ModuleType, name: str) -> object:
    """Gives what stands for the attribute, or raises AttributeError."""
    full_name = f"{module.__name__}.{name}"
    if full_name == "sys.meta_path":
        from importlib._finders import OwnFinder  # type: ignore[import-not-found]

        return vars(module).setdefault(name, [OwnFinder])
    if module.__name__ in _TWINS and name[0] != "_":
        return getattr(__import__(module.__name__[1:]), name)
    hosted = _hosted(module.__name__) if _is_for_the_host(full_name) else None
    return _tensor.lack_attribute(full_name) if hosted is None else getattr(hosted, name)


def submodule(name: str) -> object:
    """Gives what stands for the module of this dotted name, or None if there is no such thing."""
    return _hosted(name) if _is_for_the_host(name) else None


def refuse_module(name: str) -> NoReturn:
    from _outside import not_found

    raise not_found(name)
