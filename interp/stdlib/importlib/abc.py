"""Bases for the finders that a program adds to `sys.meta_path`, and for their loaders."""

from __future__ import annotations

from abc import ABCMeta


class MetaPathFinder(metaclass=ABCMeta):  # noqa: B024
    def invalidate_caches(self) -> None:  # noqa: B027
        pass


class Loader(metaclass=ABCMeta):  # noqa: B024
    def create_module(self, spec: object) -> object:
        return None
