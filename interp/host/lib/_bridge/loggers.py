"""Each side has a tree of loggers, and the two are kept alike.

So a record meets the same levels, filters and handlers wherever it is made. A logger notes when it
is changed, so that a crossing need not look at them all.
"""

from __future__ import annotations

import sys

from _bridge import IN_SOTTO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LISTS = ("handlers", "filters")
_OPTIONS = ("level", "propagate", "disabled", *_LISTS)
_UNTOUCHED = (0, True, False, (), ())

_logging: Any = None  # once it is watched
_touched: dict[int, Any] = {}
_known: dict[str | None, Any] = {}  # as the other side has them; under None, what all loggers share


class _Watched(list):
    owner: Any


def _noting(name: str) -> Any:
    def change(self: _Watched, *args: Any) -> Any:
        _touched[id(self.owner)] = self.owner
        return getattr(list, name)(self, *args)

    return change


for (
    _name
) in "__delitem__ __iadd__ __setitem__ append clear extend insert pop remove reverse".split():
    setattr(_Watched, _name, _noting(_name))


def _set(logger: Any, name: str, value: Any) -> None:
    if name in _LISTS and isinstance(value, list):
        value = _Watched(value)
        value.owner = logger
    if name in _OPTIONS:
        _touched[id(logger)] = logger
    object.__setattr__(logger, name, value)


def _replaced() -> tuple[str, ...]:
    """The functions by which hosted code has put its own classes in place. Sotto lacks them."""
    if IN_SOTTO:
        return _logging._replaced
    manager = _logging.root.manager
    is_stock = {
        "setLoggerClass": (manager.loggerClass or _logging.getLoggerClass()) is _logging.Logger,
        "setLogRecordFactory": _logging.getLogRecordFactory() is _logging.LogRecord,
    }
    return tuple([name for name in is_stock if not is_stock[name]])


def _shared() -> tuple[Any, ...]:
    return _logging.root.manager.disable, _replaced(), *_logging._levelToName.items()


def _watch() -> None:
    global _logging
    _logging = __import__("logging")
    _logging.Logger.__setattr__ = _set
    for logger in (_logging.root, *_logging.root.manager.loggerDict.values()):
        for name in _LISTS if isinstance(logger, _logging.Logger) else ():
            setattr(logger, name, getattr(logger, name))
    _known["root"] = (_logging.WARNING, *_UNTOUCHED[1:])
    names = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
    _known[None] = 0, (), *names.items()


def _options(logger: Any) -> tuple[Any, ...]:
    lists = [tuple(getattr(logger, name)) for name in _LISTS]
    return logger.level, logger.propagate, logger.disabled, *lists


def _identities(options: tuple[Any, ...]) -> tuple[Any, ...]:
    """Comparing the handlers themselves might take a crossing."""
    return *options[:3], *[tuple(map(id, items)) for items in options[3:]]


def identities() -> dict[str | None, Any]:
    return {name: it if name is None else _identities(it) for name, it in _known.items()}


def changes() -> tuple[tuple[str | None, Any], ...]:
    if _logging is None:
        if "basicConfig" not in vars(sys.modules.get("logging", sys)):
            return ()
        _watch()
    changed: list[Any] = []
    if (shared := _shared()) != _known[None]:
        _known[None] = shared
        changed.append((None, shared))
    while _touched:
        logger = _touched.popitem()[1]
        if logger is _logging.root or _logging.root.manager.loggerDict.get(logger.name) is logger:
            options = _options(logger)
            if _identities(options) != _identities(_known.get(logger.name, _UNTOUCHED)):
                _known[logger.name] = options
                changed.append((logger.name, options))
    return tuple(changed)


def adopt(changed: tuple[tuple[str | None, Any], ...]) -> None:
    if changed and _logging is None:
        _watch()
    for name, options in changed:
        _known[name] = options
        if name is None:
            _logging.disable(options[0])
            if IN_SOTTO:
                _logging._replaced = options[1]
            for level, title in options[2:]:
                _logging.addLevelName(level, title)
        else:
            logger = (_logging._find_or_make if IN_SOTTO else _logging.getLogger)(name)
            level, logger.propagate, logger.disabled, logger.handlers[:], logger.filters[:] = (
                options
            )
            logger.setLevel(level)
