"""The host's modules: finding them, choosing which side is to run them, and importing them."""

from __future__ import annotations

import atexit
import os
import sys
from _frozen_importlib import ModuleSpec, module_from_spec
from _frozen_importlib_external import EXTENSION_SUFFIXES, PathFinder, spec_from_file_location
from itertools import accumulate

from _bridge import common, generators, values
from _bridge.in_host import side
from _bridge.link import service

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# A package that imports only these has nothing to gain here, and may well be given tensors.
_NEEDS_NO_HOST = frozenset(
    b"__future__ abc collections dataclasses enum functools itertools math numbers operator"
    b" typing".split()
)
_LARGE = 1 << 20  # bytes

_frameworks: set[str] = set()  # the host never loads these


class ProgramFinder:
    """Gives hosted code the program's own modules and Sotto's frameworks, as proxies."""

    @classmethod
    def find_spec(cls: Any, name: str, path: Any = None, target: Any = None) -> Any:
        top = name.partition(".")[0]
        if top in _frameworks:
            is_brought, is_chosen = side.ask(name, "framework_state", top)
            if not (is_brought and is_chosen) and _spec_of(top) is None:
                return None  # A look for one that is not installed must not choose it.
            if not is_brought:
                raise side.lacking(ImportError(f"{top} is not supported", name=top))
        if top in sys.stdlib_module_names or not side.can_ask():
            return None
        if top == name or values.is_proxy(sys.modules.get(top)):
            module = side.ask(name, "program_module", name, top in _frameworks)
            if module is not None:
                return ModuleSpec(name, cls, loader_state=module)
        return None

    @staticmethod
    def create_module(spec: Any) -> None:
        return None

    @staticmethod
    def exec_module(blank: Any) -> None:
        sys.modules[blank.__name__] = blank.__spec__.loader_state


class GeneratorFinder:
    """Tells `generators` as soon as one of its modules has run, before anything draws from it."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = PathFinder.find_spec(name, path) if name in generators.MODULES else None
        if spec is not None:
            run = spec.loader.exec_module

            def run_and_tell(module: Any) -> None:
                run(module)
                generators.loaded(name)

            spec.loader.exec_module = run_and_tell
        return spec


@service
def greet(builtin_names: Any, frameworks: Any) -> None:
    import builtins

    common.share("builtins", [name for name in builtin_names if hasattr(builtins, name)])
    _frameworks.update(frameworks)
    sys.meta_path[1:1] = ProgramFinder, GeneratorFinder
    for name in sys.modules.keys() & generators.MODULES:
        generators.loaded(name)


@service
def nothing() -> None:
    pass


@service
def open_file(*arguments: Any) -> Any:
    return open(*arguments)


@service
def recode(verb: str, value: Any, encoding: str, errors: str) -> Any:
    return getattr(value, verb)(encoding, errors)


@service
def as_array(value: Any) -> Any:
    return None if load("numpy") is None else sys.modules["numpy"].asarray(value)


@service
def finish() -> None:
    """What CPython does as it ends, while the program is still there to be called back."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()


def _spec_of(name: str) -> Any:
    # Looking for pip makes setuptools refuse to load later. A real framework has loaded it already.
    if name == "pip" and _spec_of("setuptools") is not None:
        __import__("setuptools")
    for finder in sys.meta_path:
        if finder is not ProgramFinder and (spec := finder.find_spec(name, None)) is not None:
            return spec
    return None


def _files(spec: Any) -> Iterator[str]:
    if spec.submodule_search_locations is None:
        yield spec.origin
    for top in spec.submodule_search_locations or ():
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if name not in ("__pycache__", "tests")]
            yield from (os.path.join(folder, name) for name in files)


def _imports(text: bytes, word: bytes, only_outermost: bool = False) -> Iterator[bytes]:
    """The top-level names in the import statements on the lines that have `word`."""
    at = text.find(word)
    while at >= 0:
        end = text.find(b"\n", at) % (len(text) + 1)
        line = text[text.rfind(b"\n", 0, at) + 1 : end].partition(b"#")[0]
        words = [] if only_outermost and line[:1].isspace() else line.split(None, 1)
        if len(words) == 2 and (
            words[0] == b"import" or words[0] == b"from" and b" import" in words[1]
        ):
            for clause in words[1].split(b",") if words[0] == b"import" else words[1:]:
                yield (clause.split() or [b""])[0].partition(b".")[0]
        at = text.find(word, end)


def _is_large(files: Iterable[str]) -> bool:
    sizes = map(os.path.getsize, filter(os.path.isfile, files))
    return any(size > _LARGE for size in accumulate(sizes))


def _is_for_sotto(name: str, spec: Any, is_brought: Any, ours: tuple[str, ...]) -> bool:
    """A package with native code is asked only what importing it would need.

    Such a package, or a large one, may have adapters for frameworks that it is not built on. So
    only its outermost imports count, and none in a folder that is named for the framework.
    """
    files = list(_files(spec))
    needs_host = any(file.endswith(".so") for file in files)
    endings = ("/__init__.py", f"/{name}.py") if needs_host else ".py"
    is_strict = needs_host or _is_large(file for file in files if file.endswith(".py"))
    for file in files:
        if file.endswith(endings):
            with open(file, "rb") as source:
                text = source.read()
            folders = file.rpartition(f"/{name}/")[2].split("/")[:-1] if is_strict else ()
            words = [framework.encode() for framework in ours if framework not in folders]
            if any(word in _imports(text, word, is_strict) for word in words):
                return True
            if not needs_host:
                others = {*_imports(text, b"import")} - {b"", name.encode()}
                needs_host = not all(map(is_brought, others))
    return not needs_host


@service
def locate(name: str, site: str | None, has_folder: bool, is_brought: Any, ours: Any) -> Any:
    """True for a module that runs here, the folders of one that Sotto is to run, or else None.

    `site` is on the program's own path and has the module, so it takes precedence. `has_folder`
    says that the program has a namespace package of this name, which yields to any other kind.
    """
    if site is not None and site not in sys.path:
        sys.path.insert(0, site)
    spec = _spec_of(name)
    if spec is None or (has_folder and spec.origin is None):
        return (name in sys.modules and not has_folder) or None
    places = list(spec.submodule_search_locations or [spec.origin])
    if name in sys.stdlib_module_names or name in _frameworks:
        return True
    for place in places:
        if not (os.path.exists(place) and os.path.basename(place) in (name, f"{name}.py")):
            return True
    test = _NEEDS_NO_HOST.__contains__ if site is None else is_brought
    return tuple(map(os.path.dirname, places)) if _is_for_sotto(name, spec, test, ours) else True


@service
def may_wait(name: str, is_bare: bool) -> bool:
    """For an import whose name is never read. `_deferred` gives the rule."""
    if name in sys.stdlib_module_names or is_bare:
        return name in sys.stdlib_module_names
    spec = _spec_of(name)
    return spec is None or _is_large(_files(spec))


def _is_imported(name: str) -> bool:
    package, _, member = name.rpartition(".")
    return name in sys.modules or member in getattr(sys.modules.get(package), "__dict__", ())


@service
def survey(names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple([name for name in names if not _is_imported(name)]), tuple(map(str, sys.path))


@service
def find_spec(name: str) -> Any:
    import importlib.util

    return importlib.util.find_spec(name) if "." in name else _spec_of(name)


@service
def load(name: str) -> Any:
    """None if there is no such module."""
    try:
        __import__(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        return None
    return sys.modules[name]


@service
def load_extension(name: str, stem: str) -> Any:
    """A module of native code in an interpreted package, if there is one built for this Python."""
    for file in (stem + suffix for suffix in EXTENSION_SUFFIXES):
        if os.path.isfile(file):
            spec: Any = spec_from_file_location(name, file)
            module = sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            return module
    return None
