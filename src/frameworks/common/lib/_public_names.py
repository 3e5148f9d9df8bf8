"""What programs call an object of the library. The rules of a judge go by these names.

An object is looked for in the modules that a program can reach it through, so it does not matter
which of Sotto's files defines it. This runs in the middle of a trace, and must import nothing.
"""

from __future__ import annotations

import sys

import _sotto
from _names import table
from _names.members import place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def _rank(module: str) -> tuple[bool, bool, int, str]:
    package, _, rest = module.partition(".")
    return package == "numpy", rest not in ("", "nn"), module.count("."), module


@table.settled
def _framework_modules(loaded: int) -> list[str]:
    """The best known come first. `loaded` tells when to look again."""
    found = [
        name
        for name, module in sys.modules.items()
        if type(module) is _sotto.ModuleType and table.framework_of(name) and "._" not in name
    ]
    return sorted(found, key=_rank)


@table.settled
def _names_by_address(module: str, count: int) -> dict[int, list[str]]:
    """`count` tells when to look again."""
    found: dict[int, list[str]] = {}
    for name, each in vars(sys.modules[module]).items():
        found.setdefault(id(each), []).append(name)
    return found


def _places(value: object, own_name: str, modules: list[str]) -> Iterator[tuple[str, str]]:
    for module in modules:
        if vars(sys.modules[module]).get(own_name) is value:
            yield module, own_name
    for module in modules:
        held = vars(sys.modules[module])
        names = _names_by_address(module, len(held)).get(id(value), ())
        yield from [(module, name) for name in names if held.get(name) is value]


def _usual_title(place: tuple[str, str, str] | None, name: str) -> str | None:
    """The same whichever of the real framework's aliases led there, and whatever is loaded."""
    if place is None or place[0] in ("foreign", "module"):
        return None
    package = str(table.framework_of(place[1]))
    for module in (f"{package}.nn.functional", package, place[1]):  # few write `paddle.conv2d`
        if table.find(module, name) == place:
            return f"{module}.{name}"
    return table.title_of(*place[1:])


def name_of(value: object, home: str, standard_module: str | None) -> str | None:
    """`home` is where the value was defined, and `standard_module` one more place to look."""
    own_name = getattr(value, "__name__", "")
    if home.split(".")[1:2] == ["_C_ops"]:  # the table takes some kernels for public functions
        return f"{table.framework_of(home)}._C_ops.{own_name}"
    modules = _framework_modules(len(sys.modules))
    for module, name in _places(value, own_name, [*modules, *filter(None, [standard_module])]):
        if name.startswith("_"):
            continue
        if not table.framework_of(module):
            return f"{module}.{name}"
        if title := _usual_title(table.find(module, name), name):
            return title
    # The program may have put a function of its own in its place.
    is_replaced = table.framework_of(home) and getattr(value, "__qualname__", "") == own_name
    return _usual_title(place_of(home, own_name), own_name) if is_replaced else None
