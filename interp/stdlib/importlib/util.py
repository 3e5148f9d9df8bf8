"""Finding a module without importing it, and importing one from a file."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

import _host
import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def resolve_name(name: str, package: str | None) -> str:
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if not level:
        return name
    parts = (package or "").split(".")
    if not package or level > len(parts):
        raise ImportError(f"attempted relative import of {name!r} beyond top-level package")
    return ".".join(parts[: len(parts) - level + 1] + ([rest] if rest else []))


def _describe(name: str, file: str | None, folders: list[str] | None) -> ModuleSpec:
    is_source = file is not None and not file.startswith("<sotto>")
    spec = ModuleSpec(name, SourceFileLoader(name, str(file)) if is_source else None, origin=file)
    spec.submodule_search_locations, spec.has_location = folders, file is not None
    return spec


def _spec_of(module: Any) -> ModuleSpec | None:
    """`__spec__`, which a module gets only if it is asked."""
    names = _host.own_dict(module)
    if names["__name__"] == "__main__":
        return None
    return _describe(names["__name__"], names.get("__file__"), names.get("__path__"))


def find_spec(name: str, package: str | None = None) -> Any:
    name = resolve_name(name, package)
    if name in sys.modules:
        return sys.modules[name] and sys.modules[name].__spec__
    if "meta_path" not in vars(sys):
        return _find_own(name)
    from importlib._finders import ask  # type: ignore[import-not-found]

    parent = name.rpartition(".")[0]
    path = getattr(__import__(parent, fromlist=["__name__"]), "__path__", None) if parent else None
    return ask(name, path, True) or _find_own(name) or ask(name, path, False)


def _find_own(name: str) -> Any:
    found = _sotto.find_origin(name)
    if found is True:
        return __import__("_outside").find_spec(name)
    if found is None and name.partition(".")[0] in _sotto.frameworks:
        return _describe(name, None, None) if __import__("_names").table.has(name) else None
    return found and _describe(name, found[0], found[1] and [found[1]])


def spec_from_loader(name: str, loader: Any, **options: Any) -> ModuleSpec:
    if isinstance(loader, SourceFileLoader):
        return spec_from_file_location(name, loader.path, loader=loader)
    return ModuleSpec(name, loader, **options)


def spec_from_file_location(
    name: str, location: Any, *, loader: Any = None, submodule_search_locations: Any = ...
) -> Any:
    file = _os.fspath(location)
    if loader is None and not file.endswith(".py"):
        if file.endswith((".so", ".pyc")):
            raise _sotto.unsupported("spec_from_file_location() of a compiled module")
        return None
    file = file if file.startswith("/") else f"{_os.getcwd()}/{file}"
    folder, _, leaf = file.rpartition("/")
    if submodule_search_locations is ...:
        submodule_search_locations = [folder] if leaf == "__init__.py" else None
    spec = _describe(
        name, file, [folder] if submodule_search_locations == [] else submodule_search_locations
    )
    spec.loader = loader or spec.loader
    return spec


def module_from_spec(spec: Any) -> Any:
    create = getattr(spec.loader, "create_module", None)
    module = (create and create(spec)) or _sotto.ModuleType(spec.name)
    module.__spec__, module.__loader__, module.__package__ = spec, spec.loader, spec.parent
    if spec.has_location:
        module.__file__ = spec.origin
    if spec.submodule_search_locations is not None:
        module.__path__ = spec.submodule_search_locations
    return module
