"""What `import` does with a module that is neither Sotto's nor plainly the project's own."""

from __future__ import annotations

import sys

import _host
import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_side: Any = None
_absence: str | None = None
_places: dict[tuple[str, str | None, bool], Any] = {}
_modules: dict[str, Any] = {}
_chores: dict[str, list[Callable[[], object]]] = {}

watch_import: Callable[[str, Callable[[], Any]], Any] | None = None  # runs each, if it is set


def _connect() -> None:
    global _side, _absence
    _absence = _host.start()
    if _absence is None and _side is None:
        from _bridge.link import side

        side.connect(tuple(_sotto.reserved()))
        _side = side


def has_host() -> bool:
    """Starts it if need be."""
    _host.cross("import", True, _connect)
    return _absence is None


def _ask(service: str, name: str, *args: Any) -> Any:
    return _side.read(f"import {name}", service, name, *args) if has_host() else None


def _beside_another(name: str) -> BaseException:
    rivals = [f" in a program that imported {it} first" for it in _brought() if it in sys.modules]
    return _sotto.unsupported(name + "".join(rivals))


def _brought() -> tuple[str, ...]:
    return tuple([name for name, is_brought in _sotto.reserved().items() if is_brought])


def load(name: str) -> Any:
    """The host's module of this name, or None."""
    if _sotto.reserved().get(name.partition(".")[0]) is False:
        from _absent import absent

        return absent(name, _beside_another)
    if _modules.get(name) is None:

        def run() -> Any:
            return _ask("load", name)

        _modules[name] = run() if watch_import is None else watch_import(name, run)
        for chore in _chores.pop(name, ()):
            chore()
    return _modules[name]


def when_loaded(name: str, chore: Callable[[], object]) -> None:
    if _modules.get(name) is None:
        _chores.setdefault(name, []).append(chore)
    else:
        chore()


def survey(names: tuple[str, ...]) -> Any:
    return _side.survey(names)


def may_wait(name: str, is_bare: bool) -> bool:
    return bool(_ask("may_wait", name, is_bare))


def standard(name: str) -> Any:
    """CPython's own version of a module that Sotto has too, or None if there is no Python."""
    return _modules[name] if name in _modules else load(name)


def recode(verb: str, value: Any, encoding: str, errors: str) -> Any:
    if not has_host():
        error = LookupError(f"unknown encoding: {encoding} (Sotto has UTF-8, ASCII and Latin-1)")
        _host.mark_unsupported(error)
        raise error
    return _side.ask(verb, "recode", verb, value, encoding, errors)


def open_there(file: Any, mode: str, buffering: int, encoding: str | None, *rest: Any) -> Any:
    if not has_host():
        "".encode(encoding or "utf-8")
        raise _sotto.unsupported("with no Python, the `opener` argument of open()")
    return _side.ask("open", "open_file", file, mode, buffering, encoding, *rest)


def as_array(proxy: Any) -> Any:
    """What the host's NumPy makes of an object, such as an image. It is None if there is none."""
    return _side.ask("numpy.asarray", "as_array", proxy)


def catch_up() -> None:
    _side.catch_up()


def find_spec(name: str) -> Any:
    return _ask("find_spec", name)


def _is_brought(name: bytes) -> bool:
    stem = name.decode("latin-1")
    paths = f"{stem}.py", f"{stem}/__init__.py"
    return stem in sys.builtin_module_names or any(map(_sotto.is_in_library, paths))


def _entries(folder: object) -> list[str]:
    try:
        return _os.listdir(folder or ".") if isinstance(folder, str) else []
    except OSError:
        return []


def _extension(name: str, folders: Any) -> Callable[[], Any] | None:
    """Native code among the files of a package that Sotto runs."""
    leaf = name.rpartition(".")[2]
    for folder in folders or ():
        if any(it.startswith(f"{leaf}.") and it.endswith(".so") for it in _entries(folder)):
            stem = f"{folder or '.'}/{leaf}"
            return lambda: _ask("load_extension", name, stem)
    return None


def _place(name: str, site: str | None, has_folder: bool) -> Any:
    """True if the host runs this top-level module, its folders if Sotto does, or else None."""
    key = name, site, has_folder
    if _places.get(key) is None:
        _places[key] = _ask("locate", name, site, has_folder, _is_brought, _brought())
    return _places[key]


def locate(name: str, parent: Any, folders: Any, site: str | None) -> Any:
    """A function that gives the module, the folders to look in, or None.

    `folders` have been searched. If one had the module, it is `site`, a folder of installed
    packages.
    """
    if parent is not None:
        is_hosted = _host.is_proxy(parent) or name.partition(".")[0] in _sotto.reserved()
        return (lambda: load(name)) if is_hosted else _extension(name, folders)
    if site is None and (loader := _extension(name, folders)):
        return loader
    has_folder = site is None and any(name in _entries(folder) for folder in folders or ())
    found = _place(name, site, has_folder)
    return (lambda: load(name)) if found is True else found


def not_found(name: str) -> ModuleNotFoundError:
    """Where there is no Python to ask, a module may be missing only for that reason."""
    top = sys.modules.get(name.partition(".")[0])
    is_librarys = getattr(top, "__file__", "<sotto>").startswith("<sotto>") and top is not None
    is_unknown = (top is None or is_librarys) and name not in sys.modules and not has_host()
    error = ModuleNotFoundError(f"No module named '{name}'", name=name)
    if is_unknown:
        error.add_note(f"Sotto does not bring it, and {_absence}")
    if is_unknown or (is_librarys and name not in _modules):
        _host.mark_unsupported(error)
    return error
