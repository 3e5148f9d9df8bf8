"""What the bridge needs of its interpreter, as Sotto does it. The host has the same names."""

from __future__ import annotations

import os
import sys

import _host
import _sotto

from _bridge import common, generators, link, loggers
from _bridge.link import service

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

exchange, is_tracing, own_dict = _host.exchange, _host.is_tracing, _host.own_dict
mark_mirror, references, same_items = _host.mark_mirror, _host.references, _host.same_items
watch, callers, class_of = _host.watch, _host.callers, _host.class_for_caller

_TITLE = "<title>"
_WRITES = ("__setattr__", "__delattr__", "plainly set", "plainly delete")
_is_peeking = False
_patches = _loans = 0  # how often hosted code has written to a module or class, and imported one
_codes: dict[tuple[str, int, str], Any] = {}


def connect(frameworks: tuple[str, ...]) -> None:
    names = common.builtin_names()
    common.share("builtins", names)
    read("starting up", "greet", names, frameworks)


def finish() -> None:
    read("its exit functions", "finish")


def ask(title: str, service: str, *args: Any) -> Any:
    """Breaks a trace, and blames `title`."""
    return _host.cross(title, False, link.converse, service, args)


def read(title: str, service: str, *args: Any) -> Any:
    """The same, for what a trace might have done without."""
    return _host.cross(title, True, link.converse, service, args)


def peek(questions: tuple[Any, ...]) -> Any:
    global _is_peeking
    _is_peeking = True
    try:
        return link.converse("peek", questions)
    finally:
        _is_peeking = False


def perform(service: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    global _patches
    if _is_peeking:
        raise RuntimeError("no guard could cover what this would run")
    if service is link.services["invoke"] and args[1] in _WRITES:
        _patches += issubclass(type(args[2]), (type, type(sys)))
    return _host.perform(service, *args)


def call(function: Any, /, *args: Any, **keywords: Any) -> Any:
    return function(*args, **keywords)


def note_callers(frames: None) -> None:
    pass


@service
def part_of_caller(height: int, name: str, part: str) -> Any:
    """For the host's stand-in for one of the program's frames."""
    if not height:
        raise _sotto.unsupported("reading, in the host, a frame beyond the program's innermost 48")
    frame, function = _host.caller_at(height) or (None, None)
    if frame is None or frame.f_code.co_name != name:
        raise _sotto.unsupported("reading a frame of the program's in the host, once it has ended")
    return function if part == "function" else getattr(frame, part)


def set_plainly(proxy: Any, name: str, *value: Any) -> None:
    """`object.__setattr__` and `object.__delattr__` of a proxy."""
    verb = "plainly set" if value else "plainly delete"
    ask(title(proxy, name), "invoke", None, verb, proxy, (name, *value), ())


@service
def program_module(name: str, is_framework: bool) -> Any:
    """What hosted code gets for `import name`, or None if it is to look for itself."""
    global _loans
    top = name.partition(".")[0]
    if not (is_framework or top == "sotto" or _host.is_program_module(top)):
        return None
    try:
        __import__(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return None
    _loans += 1
    return sys.modules[name]


@service
def framework_state(name: str) -> tuple[bool, bool]:
    """Whether Sotto brings it, and whether the program has imported it."""
    return _sotto.reserved()[name], name in sys.modules


def survey(names: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, object]]:
    """Which of these the host has yet to import, and all that an import could do to the program."""
    missing, path = read("import", "survey", names)
    return missing, {
        "patched a module or a class": _patches,
        "changed the working folder": os.getcwd(),
        "imported a module that Sotto runs": _loans,
        "changed the environment": dict(os.environ),
        "changed sys.path": path,
        "changed sys.argv": list(sys.argv),
        "replaced a standard stream": (id(sys.stdin), id(sys.stdout), id(sys.stderr)),
        "seeded or drew random numbers": generators.states(),
        "set up logging": loggers.identities(),
        "changed the warning filters": [(row[0], id(row[2])) for row in link.filters.known],
    }


def entitle(function: Any, title: str) -> None:
    own_dict(function)[_TITLE] = title


def title(proxy: Any, name: str, *args: Any) -> str:
    """What to blame for a break."""
    if issubclass(type(proxy), type):
        owner = proxy.__name__
    else:
        owner = own_dict(proxy).get(_TITLE) or type(proxy).__name__
    return (
        owner
        if name == "__call__"
        else f"{owner}.{args[0] if name == '__getattribute__' else name}"
    )


def proxy_layout(bases: tuple[type, ...]) -> dict[str, Any]:
    return {}


def proxy_died(mirror: type) -> None:
    """A file that the host has open must be closed by the time that the program reads it."""
    facts = type.__getattribute__(mirror, "__dict__").get("__mirror__")
    if facts is not None and facts.finalizes:
        catch_up()


def catch_up() -> None:
    if _host.is_idle() and link.values.has_released():
        read("a finalizer", "nothing")


def counterpart(module: str, name: str) -> type | None:
    """The class of one of Sotto's frameworks that has this name."""
    found = getattr(__import__(module), name, None) if module in _sotto.frameworks else None
    return found if isinstance(found, type) else None


def arrays() -> ModuleType:
    """Sotto's NumPy supplies this."""
    return __import__("_shared_arrays")


def frames_of(error: BaseException) -> tuple[tuple[str, int, str], ...]:
    frames = []
    entry: Any = error.__traceback__
    while entry is not None:
        if not entry.tb_code.co_filename.startswith("<sotto>/"):
            frames.append((entry.tb_code.co_filename, entry.tb_lineno, entry.tb_code.co_name))
        entry = entry.tb_next
    return tuple(frames)


def add_frame(error: BaseException, file: str, line: int, name: str) -> None:
    if (file, line, name) not in _codes:
        _codes[file, line, name] = _host.foreign_code(file, line, name)
    _host.add_frame(error, _codes[file, line, name])


def describe_exception(error: BaseException, native: type) -> tuple[Any, ...]:
    attributes = dict(vars(error)) if type(error) is native else {}
    return error.args, tuple(attributes.items())


def make_exception(cls: type, native: Any, args: Any, attributes: Any) -> BaseException:
    error = native.__new__(cls, *args)
    for name, value in attributes:
        if name == "lacks":
            _host.mark_unsupported(error)
        else:
            setattr(error, name, value)
    return error


@service
def warn(message: Any, category: type, file: str, line: int, module: str) -> None:
    """The program's filters decide what becomes of the host's warnings."""
    import warnings

    registry = warnings._registries.setdefault(module, {})  # type: ignore[attr-defined]
    warnings.warn_explicit(message, category, file, line, module, registry)


def settings() -> dict[str, Any]:
    """What the two processes keep alike. The kernel shares their working folder and umask,
    unless they are forked copies."""
    return {
        "environ": os.environ._variables,  # type: ignore[attr-defined]
        "argv": sys.argv,
        "stdin": sys.stdin,
        "stdout": sys.stdout,
        "stderr": sys.stderr,
        "main": sys.modules.get("__main__"),
        "folder": os.getcwd() if _host.is_worker() else None,
    }


def adopt(changed: dict[str, Any]) -> None:
    for name in ("argv", "stdin", "stdout", "stderr"):
        if name in changed:
            setattr(sys, name, changed[name])
    if "environ" in changed:
        variables = settings()["environ"]
        variables.clear()
        variables.update(changed["environ"])
    if changed.get("folder"):
        os.chdir(changed["folder"])
    if changed.get("refusal"):
        raise _sotto.unsupported(changed["refusal"][0])
