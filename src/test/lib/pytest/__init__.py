"""The part of pytest that tests use. `sotto test` runs them: see `_test_runner.py`."""

from __future__ import annotations

import _sotto

from ._approx import approx
from ._config import Config, Parser
from ._fixtures import FixtureLookupError, FixtureRequest, fixture
from ._marks import Mark, MarkDecorator, mark, param
from ._monkeypatch import MonkeyPatch
from ._nodes import Item, Metafunc
from ._outcomes import exit, fail, importorskip, skip, xfail
from ._raises import ExceptionInfo, WarningsRecorder, deprecated_call, raises, warns
from ._standard import CaptureFixture, LogCaptureFixture, TempPathFactory

__all__ = [
    "CaptureFixture",
    "Config",
    "ExceptionInfo",
    "FixtureLookupError",
    "FixtureRequest",
    "Item",
    "LogCaptureFixture",
    "Mark",
    "MarkDecorator",
    "Metafunc",
    "MonkeyPatch",
    "Parser",
    "TempPathFactory",
    "WarningsRecorder",
    "approx",
    "deprecated_call",
    "exit",
    "fail",
    "fixture",
    "importorskip",
    "mark",
    "param",
    "raises",
    "skip",
    "warns",
    "xfail",
]

__version__ = "9.0.0"  # whose behaviour this follows
version_tuple = (9, 0, 0)


def __getattr__(name: str) -> object:
    """An installed pytest is never asked: its outcomes would mean nothing to this runner."""
    if name.startswith("__"):
        raise AttributeError(name)
    raise _sotto.unsupported(f"pytest.{name}")
