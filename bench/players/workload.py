"""Loading a workload file, under Paddle's API or under a stand-in for it."""

import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any


def name_of(path: str) -> str:
    return os.path.basename(path).removesuffix(".py")


def load(path: str) -> Any:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    return import_module(name_of(path))


def _install(name: str, members: dict[str, Any]) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)
    return module


def stand_in_for_paddle(top: dict[str, Any], functional: dict[str, Any]) -> None:
    nn = _install("paddle.nn", {"functional": _install("paddle.nn.functional", functional)})
    _install("paddle", {"nn": nn, **top})
