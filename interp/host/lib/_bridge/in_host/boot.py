"""The host's main program. It starts with `sources`, the texts of this package by their paths."""

from __future__ import annotations

import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    sources: dict[str, str] = {}


class Loader:
    @classmethod
    def find_spec(cls: Any, name: str, *unused: Any) -> Any:
        stem = name.replace(".", "/")
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if path in sources:
                return ModuleSpec(name, cls, origin=path, is_package="__init__" in path)
        return None

    @staticmethod
    def create_module(spec: Any) -> None:
        return None

    @staticmethod
    def exec_module(module: Any) -> None:
        path = module.__spec__.origin
        exec(compile(sources[path], f"<sotto>/{path}", "exec", optimize=0), vars(module))


def main() -> None:
    import faulthandler
    import gc
    import os

    gc.set_threshold(50_000)  # The host mostly imports, which makes no garbage.
    sys.meta_path.insert(0, Loader)
    from _bridge import link
    from _bridge.in_host import packages, peek, side  # noqa: F401

    for descriptor in (side.CHANNEL, side.MEMORY):
        os.set_inheritable(descriptor, False)
    if sys.stderr is not None:
        faulthandler.enable()
    side.listen_for_interrupts()
    side.hand_over_warnings()
    link.filters.start()
    link.serve(side.exchange(("ready",)))
    side.hang_up()


main()
