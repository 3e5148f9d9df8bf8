"""Loggers, handlers and formatters.

A call below the logger's level only reads attributes, so it does not break a trace.
"""

from __future__ import annotations

import sys
import time

import _os
import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CRITICAL = FATAL = 50
ERROR = 40
WARNING = WARN = 30
INFO = 20
DEBUG = 10
NOTSET = 0
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"
raiseExceptions = True

_levelToName = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
_levels = {name: level for level, name in _levelToName.items()} | {"FATAL": FATAL, "WARN": WARN}
_started = time.time()
_replaced: tuple[str, ...] = ()  # the bridge's to set


def _refuse_after(setter: str, action: str) -> None:
    if setter in _replaced:
        raise _sotto.unsupported(f"{action} after hosted code has called logging.{setter}")


class _Manager:
    """What all loggers share."""

    def __init__(self) -> None:
        self.disable = NOTSET
        self.loggerDict: dict[str, Logger] = {}


_manager = _Manager()


def addLevelName(level: int, levelName: str) -> None:
    _levelToName[level], _levels[levelName] = levelName, level


def getLevelName(level: Any) -> Any:
    return _levels[level] if level in _levels else _levelToName.get(level, f"Level {level}")


def getLevelNamesMapping() -> dict[str, int]:
    return dict(_levels)


def disable(level: int = CRITICAL) -> None:
    _manager.disable = _as_level(level)


def _as_level(level: int | str) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _levels:
        raise ValueError(f"Unknown level: {level!r}")
    return _levels[level]


class LogRecord:
    message: str
    asctime: str

    def __init__(
        self,
        name: str,
        level: int,
        pathname: str,
        lineno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: str | None = None,
    ) -> None:
        self.name, self.levelno, self.levelname = name, level, getLevelName(level)
        self.pathname, self.lineno = pathname, lineno
        self.filename = pathname.rpartition("/")[2]
        self.module = self.filename.rpartition(".")[0] or self.filename
        named = args and len(args) == 1 and hasattr(args[0], "keys") and args[0]
        self.msg, self.args, self.exc_info = msg, args[0] if named else args, exc_info
        self.created = time.time()
        self.msecs = float(int(self.created % 1 * 1000))
        self.relativeCreated = (self.created - _started) * 1000
        self.threadName, self.processName = "MainThread", "MainProcess"
        self.thread = self.process = _os.getpid()
        self.funcName, self.exc_text, self.stack_info, self.taskName = func, None, None, None

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)

    def __repr__(self) -> str:
        place = f"{self.pathname}, {self.lineno}"
        return f'<LogRecord: {self.name}, {self.levelno}, {place}, "{self.msg}">'


class Formatter:
    default_time_format, default_msec_format = "%Y-%m-%d %H:%M:%S", "%s,%03d"
    converter: Any = time.localtime

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        *,
        defaults: dict[str, Any] | None = None,
    ) -> None:
        if style not in ("%", "{"):
            raise _sotto.unsupported(f"the logging format style {style!r}")
        self._fmt = fmt or ("%(message)s" if style == "%" else "{message}")
        self.datefmt, self._style, self.__defaults = datefmt, style, defaults or {}

    def usesTime(self) -> bool:
        return "asctime" in self._fmt

    def formatTime(self, record: LogRecord, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        has_fraction = not datefmt and self.default_msec_format
        return self.default_msec_format % (text, record.msecs) if has_fraction else text

    def formatException(self, ei: Any) -> str:
        return "NoneType: None" if ei[1] is None else _sotto.format_exception(ei[1]).rstrip("\n")

    def formatMessage(self, record: LogRecord) -> str:
        fields = self.__defaults | vars(record)
        try:
            return self._fmt % fields if self._style == "%" else self._fmt.format(**fields)
        except KeyError as missing:
            raise ValueError(f"Formatting field not found in record: {missing}") from None

    def format(self, record: LogRecord) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info:
            return text.removesuffix("\n") + "\n" + self.formatException(record.exc_info)
        return text


class Filter:
    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: LogRecord) -> bool:
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Filterer:
    """What loggers and handlers share: a level and a list of filters."""

    def __init__(self, level: int | str = NOTSET) -> None:
        self.level = _as_level(level)
        self.filters: list[Any] = []

    def setLevel(self, level: int | str) -> None:
        self.level = _as_level(level)

    def addFilter(self, filter: Any) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Any) -> None:
        self.filters = [other for other in self.filters if other != filter]

    def filter(self, record: LogRecord) -> bool:
        return all(getattr(test, "filter", test)(record) for test in self.filters)


class Handler(Filterer):
    _name: str | None = None
    formatter: Formatter | None = None

    def get_name(self) -> str | None:
        return self._name

    def set_name(self, name: str | None) -> None:
        self._name = name

    name = property(get_name, set_name)

    def createLock(self) -> None:
        """The program has one thread, so there is nothing to lock."""

    acquire = release = createLock

    def setFormatter(self, fmt: Formatter | None) -> None:
        self.formatter = fmt

    def format(self, record: LogRecord) -> str:
        return (self.formatter or Formatter()).format(record)

    def emit(self, record: LogRecord) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: LogRecord) -> bool:
        wanted = self.filter(record)
        if wanted:
            self.emit(record)
        return wanted

    def handleError(self, record: LogRecord) -> None:
        if raiseExceptions:
            sys.stderr.write(
                f"--- Logging error ---\n{Formatter().formatException(sys.exc_info())}\n"
                f"Message: {record.msg!r}\nArguments: {record.args}\n"
            )

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({getLevelName(self.level)})>"


class NullHandler(Handler):
    def emit(self, record: LogRecord) -> None:
        pass


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        super().__init__()
        self.stream: Any = sys.stderr if stream is None else stream

    def setStream(self, stream: Any) -> Any:
        old, self.stream = self.stream, stream
        return None if old is stream else old

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: LogRecord) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except Exception as error:
            if _sotto.is_unsupported(error):
                raise
            self.handleError(record)


class FileHandler(StreamHandler):
    def __init__(
        self,
        filename: str,
        mode: str = "a",
        encoding: str | None = None,
        delay: bool = False,
        errors: str | None = None,
    ) -> None:
        from os.path import abspath

        Handler.__init__(self)
        self.baseFilename, self.mode = abspath(filename), mode
        self.encoding, self.errors = encoding, errors
        self.stream = None if delay else self._open()

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: LogRecord) -> None:
        if self.stream is None:
            self.stream = self._open()
        super().emit(record)

    def close(self) -> None:
        if self.stream is not None:
            self.stream.close()
        # A late record must not truncate what was written.
        self.stream, self.mode = None, "a"


def _call_site(stacklevel: int) -> tuple[str, int, str]:
    """The file, line and function that is `stacklevel` frames outside this module."""
    frame = sys._getframe()
    while stacklevel > 0 and (caller := frame.f_back):
        frame = caller
        stacklevel -= frame.f_globals.get("__name__") != __name__
    return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name


def _at_level(level: int, **preset: Any) -> Any:
    def method(self: Any, msg: Any, *args: Any, **options: Any) -> None:
        self.log(level, msg, *args, **(preset | options))

    return method


class _LevelMethods:
    debug = _at_level(DEBUG)
    info = _at_level(INFO)
    warning = warn = _at_level(WARNING)
    error = _at_level(ERROR)
    exception = _at_level(ERROR, exc_info=True)
    critical = fatal = _at_level(CRITICAL)


class Logger(Filterer, _LevelMethods):
    manager = _manager
    root: Logger

    def __init__(self, name: str, level: int | str = NOTSET) -> None:
        super().__init__(level)
        self.name = name
        self.parent: Logger | None = None
        self.handlers: list[Handler] = []
        self.propagate = True
        self.disabled = False

    def getEffectiveLevel(self) -> int:
        return self.level or (self.parent.getEffectiveLevel() if self.parent else NOTSET)

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > _manager.disable and level >= self.getEffectiveLevel()

    def getChild(self, suffix: str) -> Logger:
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def addHandler(self, hdlr: Handler) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Handler) -> None:
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def __reachable_handlers(self) -> list[Handler]:
        inherited = self.parent.__reachable_handlers() if self.parent and self.propagate else []
        return self.handlers + inherited

    def hasHandlers(self) -> bool:
        return bool(self.__reachable_handlers())

    def log(self, level: int, msg: Any, *args: Any, **options: Any) -> None:
        if self.isEnabledFor(level):
            self._log(level, msg, args, **options)

    def _log(
        self,
        level: int,
        msg: Any,
        args: Any,
        exc_info: Any = None,
        extra: dict[str, Any] | None = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        file, line, function, _ = self.findCaller(stack_info, stacklevel)
        self.handle(
            self.makeRecord(self.name, level, file, line, msg, args, exc_info, function, extra)
        )

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        extra: dict[str, Any] | None = None,
    ) -> LogRecord:
        _refuse_after("setLogRecordFactory", "making a record")
        record = LogRecord(name, level, fn, lno, msg, args, exc_info, func)
        for key, value in (extra or {}).items():
            if key in ("message", "asctime") or key in vars(record):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            setattr(record, key, value)
        return record

    def findCaller(self, stack_info: bool = False, stacklevel: int = 1) -> tuple[Any, ...]:
        if stack_info:
            raise _sotto.unsupported("logging with `stack_info`")
        return *_call_site(stacklevel), None

    def handle(self, record: LogRecord) -> None:
        if not self.disabled and self.filter(record):
            self.callHandlers(record)

    def callHandlers(self, record: LogRecord) -> None:
        handlers = self.__reachable_handlers()
        if not handlers and record.levelno >= WARNING:
            handlers = [StreamHandler()]
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)

    def __reduce__(self) -> tuple[Any, ...]:
        return getLogger, (self.name,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


class RootLogger(Logger):
    pass


class LoggerAdapter(_LevelMethods):
    def __init__(self, logger: Logger, extra: Any = None) -> None:
        self.logger, self.extra = logger, extra

    def process(self, msg: Any, kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        return msg, kwargs | {"extra": self.extra}

    def log(self, level: int, msg: Any, *args: Any, **options: Any) -> None:
        if self.logger.isEnabledFor(level):
            msg, options = self.process(msg, options)
            self.logger.log(level, msg, *args, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.logger, name)


root = Logger.root = RootLogger("root", WARNING)
_loggers: dict[str, Logger] = {"": root, "root": root}


def _nearest_ancestor(name: str) -> Logger:
    prefix = name.rpartition(".")[0]
    return _loggers.get(prefix) or _nearest_ancestor(prefix)


def getLogger(name: str | None = None) -> Logger:
    name = name or ""
    if name not in _loggers:
        _refuse_after("setLoggerClass", "making a logger")
    return _find_or_make(name)


def _find_or_make(name: str) -> Logger:
    if name not in _loggers:
        _loggers[name] = _manager.loggerDict[name] = Logger(name)
        for other, logger in _loggers.items():
            if f"{other}.".startswith(f"{name}."):
                logger.parent = _nearest_ancestor(other)
    return _loggers[name]


def basicConfig(
    *,
    filename: str | None = None,
    filemode: str = "a",
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    level: int | str | None = None,
    stream: Any = None,
    handlers: Any = None,
    force: bool = False,
    encoding: str | None = None,
) -> None:
    while force and root.handlers:
        root.handlers.pop().close()
    if root.handlers:
        return
    if sum(given is not None for given in (filename, stream, handlers)) > 1:
        raise ValueError("only one of 'filename', 'stream' and 'handlers' may be specified")
    if handlers is None:
        handlers = [
            FileHandler(filename, filemode, encoding) if filename else StreamHandler(stream)
        ]
    standard = BASIC_FORMAT if style == "%" else "{levelname}:{name}:{message}"
    formatter = Formatter(format or standard, datefmt, style)
    for handler in handlers:
        handler.setFormatter(handler.formatter or formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


_shown_plainly: Any = None  # `warnings.showwarning`, while warnings are logged instead


def _log_warning(
    message: Any, category: type, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    import warnings

    if file is not None:
        return _shown_plainly(message, category, filename, lineno, file, line)
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: bool) -> None:
    import warnings

    global _shown_plainly
    if capture and _shown_plainly is None:
        _shown_plainly, warnings.showwarning = warnings.showwarning, _log_warning
    elif not capture and _shown_plainly is not None:
        warnings.showwarning, _shown_plainly = _shown_plainly, None


def shutdown() -> None:
    for logger in (root, *_loggers.values()):
        for handler in logger.handlers:
            handler.close()


def _on_root(name: str) -> Any:
    def function(*args: Any, **options: Any) -> None:
        if not root.handlers:
            basicConfig()
        getattr(root, name)(*args, **options)

    return function


log = _on_root("log")
debug = _on_root("debug")
info = _on_root("info")
warning = warn = _on_root("warning")
error = _on_root("error")
exception = _on_root("exception")
critical = fatal = _on_root("critical")
