"""Marks that would mean something to the project's own pytest, and nothing here."""

from __future__ import annotations

import re

import _outside
import _sotto

from ._outcomes import Failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._config import Config
    from ._nodes import Item

_OWN = frozenset("filterwarnings parametrize skip skipif usefixtures xfail".split())
# Marks of plug-ins that only share out the work or measure it.
_IDLE = frozenset(["no_cover", "xdist_group"])

_of_plug_ins: dict[tuple[str, ...], list[str]] = {}


def _ask_pytest(options: tuple[str, ...]) -> list[str]:
    """It lists the marks that are registered, in a process that reads nothing of the project's."""
    if not _outside.has_host():
        return []
    if not _outside.load("importlib.metadata").entry_points(group="pytest11"):
        return []
    if _outside.find_spec("_pytest") is None:
        return []
    command = [_outside.standard("sys").executable, "-m", "pytest", "--markers", *options]
    command += ["-c", "/dev/null", "--noconftest", "-p", "no:cacheprovider", "--color=no"]
    listing = _outside.load("subprocess").run(command, capture_output=True, text=True, cwd="/")
    if listing.returncode:
        raise _sotto.unsupported("a mark that is not pytest's own, where `pytest --markers` fails,")
    return re.findall(r"(?m)^@pytest\.mark\.(\w+)", listing.stdout)


def _marks_of_plug_ins(config: Config) -> list[str]:
    options = tuple(
        re.findall(r"-pno:\S+", " ".join(config.getini("addopts")).replace("-p ", "-p"))
    )
    if options not in _of_plug_ins:
        _of_plug_ins[options] = _ask_pytest(options)
    return _of_plug_ins[options]


def check_marks(item: Item) -> None:
    config = item.config
    for name in [it.name for it in item.marks if it.name not in _OWN | _IDLE]:
        if name in _marks_of_plug_ins(config):
            raise _sotto.unsupported(f"the mark `{name}`, of an installed pytest plug-in,")
        is_strict = any(map(config.is_set, ("strict", "strict_markers"))) or any(
            it in ("--strict", "--strict-markers") for it in config.getini("addopts")
        )
        registered = [re.split(r"[:(]", it)[0].strip() for it in config.getini("markers")]
        if is_strict and name not in registered and _outside.has_host():
            raise Failed(f"the mark `{name}` is not among the `markers` of the settings")
