"""What `assertLogs` returns. It has its own file so that other tests need not load `logging`."""

from __future__ import annotations

import logging

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class LogWatcher(logging.Handler):
    """Stands in for all the handlers of a logger during a `with` block."""

    def __init__(self, test: Any, logger: Any, level: Any, wanted: bool) -> None:
        super().__init__(level or logging.INFO)
        self.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        self.records: list[logging.LogRecord] = []
        self.output: list[str] = []
        self._test, self._wanted = test, wanted
        self._logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)
        self.output.append(self.format(record))

    def __enter__(self) -> LogWatcher | None:
        logger = self._logger
        self._saved = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.level, logger.propagate = [self], self.level, False
        return self if self._wanted else None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        logger = self._logger
        logger.handlers, logger.level, logger.propagate = self._saved
        if kind is not None or bool(self.records) == self._wanted:
            return
        if self.records:
            self._test.fail(f"Unexpected logs found: {self.output!r}")
        level = logging.getLevelName(self.level)
        self._test.fail(f"no logs of level {level} or higher triggered on {logger.name}")
