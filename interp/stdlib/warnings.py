"""Warnings, and the filters that decide what becomes of each."""

from __future__ import annotations

import sys

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ACTIONS = ("error", "ignore", "always", "default", "module", "once")

# Rows of (action, message, category, module, line). The first that fits decides.
filters: list[tuple[str, Any, type, Any, int]] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
# A registry holds what has been shown since the filters last changed. Each module has one.
onceregistry: dict[Any, Any] = {}
_registries: dict[str, dict[Any, Any]] = {}
_version = 0
_raises_runtime_warnings = False


def _filters_mutated() -> None:
    global _version, _raises_runtime_warnings
    _version += 1
    _raises_runtime_warnings = any(
        [row[0] == "error" and issubclass(RuntimeWarning, row[2]) for row in filters]
    )


def _heeds_runtime_warnings() -> bool:
    """Whether one could do more than be printed, so that it is worth looking for."""
    return _raises_runtime_warnings or showwarning is not _print_warning


class WarningMessage:
    def __init__(
        self,
        message: Warning,
        category: type,
        filename: str,
        lineno: int,
        file: Any = None,
        line: str | None = None,
        source: Any = None,
    ) -> None:
        self.message, self.category, self.source = message, category, source
        self.filename, self.lineno, self.file, self.line = filename, lineno, file, line


def formatwarning(
    message: Any, category: type, filename: str, lineno: int, line: str | None = None
) -> str:
    from linecache import getline

    source = (getline(filename, lineno) if line is None else line).strip()
    heading = f"{filename}:{lineno}: {category.__name__}: {message}\n"
    return f"{heading}  {source}\n" if source else heading


def showwarning(
    message: Any,
    category: type,
    filename: str,
    lineno: int,
    file: Any = None,
    line: str | None = None,
) -> None:
    (file or sys.stderr).write(formatwarning(message, category, filename, lineno, line))


_print_warning = showwarning


def _add_filter(row: tuple[str, Any, type, Any, int], append: bool) -> None:
    if row[0] not in _ACTIONS:
        raise AssertionError(f"invalid action: {row[0]!r}")
    if not append:
        filters[:] = [row, *[other for other in filters if other != row]]
    elif row not in filters:
        filters.append(row)
    _filters_mutated()


def simplefilter(
    action: str, category: type = Warning, lineno: int = 0, append: bool = False
) -> None:
    _add_filter((action, None, category, None, lineno), append)


def filterwarnings(
    action: str,
    message: str = "",
    category: type = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    text_pattern = module_pattern = None
    if message or module:
        import re

        text_pattern = re.compile(message, re.IGNORECASE) if message else None
        module_pattern = re.compile(module) if module else None
    _add_filter((action, text_pattern, category, module_pattern, lineno), append)


def resetwarnings() -> None:
    filters.clear()
    _filters_mutated()


def _fits(pattern: Any, text: str) -> bool:
    return pattern is None or (pattern == text if isinstance(pattern, str) else pattern.match(text))


def _action_for(warning: Warning, module: str, lineno: int) -> str:
    for action, text, category, place, line in filters:
        if isinstance(warning, category) and line in (0, lineno):
            if _fits(text, str(warning)) and _fits(place, module):
                return action
    return defaultaction


def _is_first(registry: dict[Any, Any], key: tuple[Any, ...]) -> bool:
    if registry.get("version") != _version:
        registry.clear()
    is_first = key not in registry
    registry.update({"version": _version, key: True})
    return is_first


@_sotto.as_builtin
def warn_explicit(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: dict[Any, Any] | None = None,
    module_globals: object = None,
    source: object = None,
) -> None:
    warning = message if isinstance(message, Warning) else category(message)
    action = _action_for(warning, module or filename.removesuffix(".py"), lineno)
    if action == "error":
        raise warning
    if action == "once":
        registry = onceregistry
    key = str(warning), type(warning), lineno if action == "default" else 0
    if action != "ignore" and (action == "always" or registry is None or _is_first(registry, key)):
        details = warning, type(warning), filename, lineno, None, None
        if isinstance(showwarning, _Recorder):
            showwarning(*details, source)
        else:
            showwarning(*details)


@_sotto.as_builtin
def warn(message: Any, category: Any = None, stacklevel: int = 1, source: Any = None) -> None:
    category = type(message) if isinstance(message, Warning) else category or UserWarning
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError(f"category must be a Warning subclass, not '{type(category).__name__}'")
    try:
        frame = sys._getframe(max(stacklevel, 1))
        filename, lineno = frame.f_code.co_filename, frame.f_lineno
        module = frame.f_globals.get("__name__", "<string>")
    except ValueError:
        filename, lineno, module = "sys", 1, "sys"
    registry = _registries.setdefault(module, {})
    warn_explicit(message, category, filename, lineno, module, registry, None, source)


class _Recorder:
    """Stands in for `showwarning`."""

    def __init__(self) -> None:
        self.log: list[WarningMessage] = []

    def __call__(self, *details: Any) -> None:
        self.log.append(WarningMessage(*details))


class catch_warnings:
    def __init__(
        self,
        *,
        record: bool = False,
        module: object = None,
        action: str | None = None,
        category: type = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        if module not in (None, sys.modules[__name__]):
            raise _sotto.unsupported("catch_warnings() for another module")
        self._record = record
        self._filter = None if action is None else (action, category, lineno, append)

    def __enter__(self) -> list[WarningMessage] | None:
        self.__saved = filters[:], showwarning
        _filters_mutated()
        if self._filter:
            simplefilter(*self._filter)
        if not self._record:
            return None
        recorder = globals()["showwarning"] = _Recorder()
        return recorder.log

    def __exit__(self, *failure: Any) -> None:
        filters[:], globals()["showwarning"] = self.__saved
        _filters_mutated()
