"""Expecting an exception or a warning."""

from __future__ import annotations

import re
import warnings

import _sotto

from ._outcomes import Failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class ExceptionInfo:
    value: Any
    type = property(lambda self: self.value.__class__)
    typename = property(lambda self: self.type.__name__)
    tb = property(lambda self: self.value.__traceback__)

    def __class_getitem__(cls, kind: object) -> Any:
        return cls

    def __getattr__(self, name: str) -> Any:
        if name in ("traceback", "getrepr", "group_contains"):
            raise _sotto.unsupported(f"pytest.ExceptionInfo.{name}")
        raise AttributeError(name)

    def __repr__(self) -> str:
        return f"<ExceptionInfo {repr(self.value) if 'value' in vars(self) else 'for raises'}>"

    def errisinstance(self, exc: Any) -> bool:
        return isinstance(self.value, exc)

    def exconly(self, tryshort: bool = False) -> str:
        if tryshort:
            raise _sotto.unsupported("the `tryshort` option of pytest.ExceptionInfo.exconly")
        module = "" if self.type.__module__ == "builtins" else f"{self.type.__module__}."
        return f"{module}{self.type.__qualname__}: {self.value}".removesuffix(": ")

    def match(self, regexp: Any) -> bool:
        text = "\n".join([str(self.value), *getattr(self.value, "__notes__", ())])
        if not re.search(regexp, text):
            raise AssertionError(f"the pattern {regexp!r} does not match {text!r}")
        return True


def _classes(expected: Any, base: type) -> tuple[type, ...]:
    classes = expected if isinstance(expected, tuple) else (expected,)
    if not classes or not all(isinstance(it, type) and issubclass(it, base) for it in classes):
        raise TypeError(f"expected a subclass of {base.__name__}, not {expected!r}")
    return classes


class _Raises:
    def __init__(self, expected: Any, match: Any = None, check: Any = None) -> None:
        if expected is None and (match is not None or check is not None):
            expected = BaseException
        self.expected = _classes(expected, BaseException)
        self.match, self.check, self.info = match, check, ExceptionInfo()

    def __enter__(self) -> ExceptionInfo:
        return self.info

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            raise Failed(f"DID NOT RAISE {' or '.join(it.__name__ for it in self.expected)}")
        # A test must not pass because Sotto lacks a feature.
        if not issubclass(kind, self.expected) or _sotto.is_unsupported(error):
            return False
        if kind in self.expected:
            _sotto.expect(error)
        self.info.value = error
        if self.match is not None:
            self.info.match(self.match)
        if self.check is not None and not self.check(error):
            raise AssertionError(f"the check {self.check!r} did not return True")
        return True


def raises(expected_exception: Any = None, *args: Any, **kwargs: Any) -> Any:
    if not args:
        return _Raises(expected_exception, **kwargs)
    if not callable(args[0]):
        raise TypeError(f"{args[0]!r} object (type: {type(args[0])}) must be callable")
    with _Raises(expected_exception) as info:
        args[0](*args[1:], **kwargs)
    return info


class WarningsRecorder:
    def __enter__(self) -> WarningsRecorder:
        self._catcher = warnings.catch_warnings(record=True)
        self.list = self._catcher.__enter__()
        warnings.simplefilter("always")
        return self

    def __exit__(self, *failure: Any) -> None:
        self._catcher.__exit__(*failure)

    def __len__(self) -> int:
        return len(self.list)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.list)

    def __getitem__(self, index: int) -> Any:
        return self.list[index]

    def clear(self) -> None:
        self.list.clear()

    def pop(self, cls: type = Warning) -> Any:
        fitting = [it for it in self.list if issubclass(it.category, cls)]
        if not fitting:
            raise AssertionError(f"{cls!r} not found in warning list")
        best = min(fitting, key=lambda it: it.category is not cls)
        self.list.remove(best)
        return best


class _Warns(WarningsRecorder):
    def __init__(self, expected: Any, match: Any = None) -> None:
        self.expected, self.match = _classes(expected, Warning), match

    def _fits(self, it: Any) -> bool:
        return issubclass(it.category, self.expected) and bool(
            self.match is None or re.search(self.match, str(it.message))
        )

    def __exit__(self, *failure: Any) -> None:
        super().__exit__(*failure)
        error = failure[1]
        if error is not None and (not isinstance(error, Exception) or _sotto.is_unsupported(error)):
            return
        for it in self.list:
            if not self._fits(it):
                warnings.warn_explicit(it.message, it.category, it.filename, it.lineno)
        if not any(map(self._fits, self.list)):
            wanted = " or ".join(it.__name__ for it in self.expected)
            pattern = "" if self.match is None else f" that matches {self.match!r}"
            raise Failed(f"DID NOT WARN: no {wanted}{pattern} in {[it.message for it in self]}")


def warns(expected_warning: Any = Warning, *args: Any, **kwargs: Any) -> Any:
    if not args:
        return _Warns(expected_warning, **kwargs)
    with _Warns(expected_warning):
        return args[0](*args[1:], **kwargs)


def deprecated_call(*args: Any, **kwargs: Any) -> Any:
    return warns((DeprecationWarning, PendingDeprecationWarning, FutureWarning), *args, **kwargs)
