"""The ways to end a test at once. `except Exception` catches none of them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class Outcome(BaseException):
    msg = property(str)


class Skipped(Outcome):
    allow_module_level = False


class Failed(Outcome):
    pass


class XFailed(Failed):
    pass


class Exit(Outcome):
    pass


def skip(reason: str = "", *, allow_module_level: bool = False) -> NoReturn:
    outcome = Skipped(reason)
    outcome.allow_module_level = allow_module_level
    raise outcome


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    raise Failed(reason)


def xfail(reason: str = "") -> NoReturn:
    raise XFailed(reason)


def exit(reason: str = "", returncode: int | None = None) -> NoReturn:
    raise Exit(reason)


for _function, _class in ((skip, Skipped), (fail, Failed), (xfail, XFailed), (exit, Exit)):
    vars(_function)["Exception"] = _class


def _release(version: str) -> list[int]:
    import re

    found = re.match(r"\d+(\.\d+)*", version)
    numbers = [int(part) for part in found[0].split(".")] if found else []
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers


def importorskip(
    modname: str,
    minversion: str | None = None,
    reason: str | None = None,
    *,
    exc_type: type[ImportError] | None = None,
) -> Any:
    excused = exc_type or ModuleNotFoundError
    try:
        __import__(modname)
    except excused as error:
        skip(reason or f"could not import {modname!r}: {error}", allow_module_level=True)
    module = sys.modules[modname]
    if minversion is not None:
        version = getattr(module, "__version__", None)
        if version is None or _release(version) < _release(minversion):
            skip(f"{modname} is {version}, but {minversion} is needed", allow_module_level=True)
    return module
