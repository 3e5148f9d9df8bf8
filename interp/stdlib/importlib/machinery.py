"""Descriptions of modules, and the loader of source files."""

from __future__ import annotations

import sys

import _os
from _sotto import ModuleType, compile_file, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SOURCE_SUFFIXES = [".py"]


def __getattr__(name: str) -> list[str]:
    if name != "EXTENSION_SUFFIXES":
        raise AttributeError(name)
    hosted = __import__("_outside").standard("importlib.machinery")
    return [".so"] if hosted is None else list(hosted.EXTENSION_SUFFIXES)


class ModuleSpec:
    def __init__(
        self,
        name: str,
        loader: Any,
        *,
        origin: str | None = None,
        loader_state: object = None,
        is_package: bool | None = None,
    ) -> None:
        self._uninitialized_submodules: list[str] = []  # the host's `import` writes here
        self.name, self.loader, self.origin, self.loader_state = name, loader, origin, loader_state
        self.submodule_search_locations: list[str] | None = [] if is_package else None
        self.has_location, self.cached = False, None

    @property
    def parent(self) -> str:
        is_package = self.submodule_search_locations is not None
        return self.name if is_package else self.name.rpartition(".")[0]

    def __repr__(self) -> str:
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}, origin={self.origin!r})"


class SourceFileLoader:
    def __init__(self, fullname: str, path: str) -> None:
        self.name, self.path = fullname, path

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def get_filename(self, name: str | None = None) -> str:
        return self.path

    def exec_module(self, module: ModuleType) -> None:
        exec(compile_file(self.path), vars(module))

    def load_module(self, name: str | None = None) -> ModuleType:
        from importlib.util import module_from_spec, spec_from_loader

        spec: Any = spec_from_loader(self.name, self)
        module = sys.modules.get(self.name) or module_from_spec(spec)
        sys.modules[self.name] = module
        self.exec_module(module)
        return module


class ExtensionFileLoader:
    """It serves to find a file. Only an `import` statement loads one."""

    def __init__(self, name: str, path: str) -> None:
        self.name, self.path = name, path

    def create_module(self, spec: ModuleSpec) -> None:
        raise unsupported("loading a module with an ExtensionFileLoader")

    exec_module = create_module


class FileFinder:
    def __init__(self, path: str, *loader_details: tuple[Any, list[str]]) -> None:
        self.path = _os.fspath(path) or "."
        self._loaders = [(suffix, loader) for loader, listed in loader_details for suffix in listed]

    def invalidate_caches(self) -> None:
        pass

    def find_spec(self, fullname: str, target: object = None) -> ModuleSpec | None:
        from os.path import abspath, isdir, isfile, join

        stem = join(abspath(self.path), fullname.rpartition(".")[2])
        for start, folders in ((join(stem, "__init__"), [stem]), (stem, None)):
            for suffix, loader in self._loaders:
                if isfile(file := start + suffix):
                    spec = ModuleSpec(fullname, loader(fullname, file), origin=file)
                    spec.submodule_search_locations, spec.has_location = folders, True
                    return spec
        if not isdir(stem):
            return None
        spec = ModuleSpec(fullname, None)
        spec.submodule_search_locations = [stem]
        return spec
