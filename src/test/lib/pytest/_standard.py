"""The fixtures that every test has."""

from __future__ import annotations

import io
import logging
import sys
from collections import namedtuple
from contextlib import contextmanager

import _sotto

from ._fixtures import fixture
from ._monkeypatch import MonkeyPatch
from ._raises import WarningsRecorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

CaptureResult = namedtuple("CaptureResult", "out err")


@fixture(scope="session")
def pytestconfig(request: Any) -> Any:
    return request.config


@fixture
def monkeypatch() -> Iterator[MonkeyPatch]:
    with MonkeyPatch.context() as patch:
        yield patch


@fixture
def recwarn() -> Iterator[WarningsRecorder]:
    with WarningsRecorder() as recorder:
        yield recorder


class TempPathFactory:
    def __init__(self, base: Any) -> None:
        self._base, self._counts = base, dict[str, int]()

    def getbasetemp(self) -> Any:
        return self._base

    def mktemp(self, basename: str, numbered: bool = True) -> Any:
        self._counts[basename] = number = self._counts.get(basename, -1) + 1
        path = self._base / f"{basename}{number if numbered else ''}"
        path.mkdir()
        return path


@fixture(scope="session")
def tmp_path_factory() -> Iterator[TempPathFactory]:
    try:
        import pathlib
        import tempfile
    except ImportError:
        raise _sotto.unsupported("with no Python to give pathlib, the fixture tmp_path") from None
    with tempfile.TemporaryDirectory(prefix="sotto-test-") as folder:
        yield TempPathFactory(pathlib.Path(folder).resolve())


@fixture
def tmp_path(tmp_path_factory: TempPathFactory) -> Any:
    return tmp_path_factory.mktemp("test")


class CaptureFixture:
    def __init__(self) -> None:
        self._streams: Any = io.StringIO(), io.StringIO()
        self._others = self._streams

    def __class_getitem__(cls, kind: object) -> Any:
        return cls

    def _swap(self) -> None:
        (sys.stdout, sys.stderr), self._others = self._others, (sys.stdout, sys.stderr)

    def readouterr(self) -> CaptureResult:
        texts = CaptureResult(*[stream.getvalue() for stream in self._streams])
        for stream in self._streams:
            stream.seek(0)
            stream.truncate()
        return texts

    @contextmanager
    def disabled(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()


@fixture
def capsys() -> Iterator[CaptureFixture]:
    capture = CaptureFixture()
    capture._swap()
    yield capture
    capture._swap()


class LogCaptureFixture(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.records: list[Any] = []
        self._levels: list[tuple[Any, int]] = []
        self.setFormatter(
            logging.Formatter("%(levelname)-8s %(name)s:%(filename)s:%(lineno)d %(message)s")
        )

    handler = property(lambda self: self)
    text = property(lambda self: "".join(f"{self.format(it)}\n" for it in self.records))
    messages = property(lambda self: [it.getMessage() for it in self.records])
    record_tuples = property(
        lambda self: [(it.name, it.levelno, it.getMessage()) for it in self.records]
    )

    def emit(self, record: Any) -> None:
        self.format(record)  # which gives it its `message`
        self.records.append(record)

    def clear(self) -> None:
        self.records.clear()

    def set_level(self, level: int | str, logger: str | None = None) -> None:
        for each in (logging.getLogger(logger), self):
            self._levels.append((each, each.level))
            each.setLevel(level)

    def _restore(self, depth: int) -> None:
        while len(self._levels) > depth:
            each, level = self._levels.pop()
            each.setLevel(level)

    @contextmanager
    def at_level(self, level: int | str, logger: str | None = None) -> Iterator[None]:
        depth = len(self._levels)
        self.set_level(level, logger)
        try:
            yield
        finally:
            self._restore(depth)


@fixture
def caplog() -> Iterator[LogCaptureFixture]:
    capture = LogCaptureFixture()
    logging.getLogger().addHandler(capture)
    yield capture
    logging.getLogger().removeHandler(capture)
    capture._restore(0)
