"""Ways to write and combine context managers."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from functools import partial, update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any


class AbstractContextManager(ABC):
    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> Any: ...

    @classmethod
    def __subclasshook__(cls, candidate: type) -> Any:
        fits = hasattr(candidate, "__enter__") and hasattr(candidate, "__exit__")
        return True if fits and cls is AbstractContextManager else NotImplemented

    def __class_getitem__(cls, arguments: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, arguments)


class ContextDecorator:
    def _recreate_cm(self) -> Any:
        """The manager for one call of a decorated function."""
        return self

    def __call__(self, function: Callable[..., Any]) -> Any:
        def managed(*args: Any, **kwargs: Any) -> Any:
            with self._recreate_cm():
                return function(*args, **kwargs)

        return update_wrapper(managed, function)


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.recipe = function, args, kwargs
        self.gen: Generator[Any, None, None] = function(*args, **kwargs)

    def _recreate_cm(self) -> _GeneratorContextManager:
        return _GeneratorContextManager(*self.recipe)

    def __enter__(self) -> Any:
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is not None:
            return self._absorbs(kind() if error is None else error, traceback)
        for _ in self.gen:
            raise RuntimeError("generator didn't stop")
        return False

    def _absorbs(self, error: BaseException, traceback: Any) -> bool:
        try:
            self.gen.throw(error)
        except BaseException as outcome:
            # A StopIteration that passes through a generator comes out as a RuntimeError.
            converted = isinstance(error, StopIteration) and outcome.__cause__ is error
            if outcome is error or (converted and isinstance(outcome, RuntimeError)):
                error.__traceback__ = traceback
                return False
            if isinstance(outcome, StopIteration):
                return True
            raise
        raise RuntimeError("generator didn't stop after throw()")


def contextmanager(function: Callable[..., Any]) -> Any:
    def make_manager(*args: Any, **kwargs: Any) -> _GeneratorContextManager:
        return _GeneratorContextManager(function, args, kwargs)

    return update_wrapper(make_manager, function)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *failure: Any) -> None:
        pass


class closing(nullcontext):
    def __init__(self, thing: Any) -> None:
        self.enter_result = self.thing = thing

    def __exit__(self, *failure: Any) -> None:
        self.thing.close()


class suppress:
    def __init__(self, *exceptions: type[BaseException]) -> None:
        self.__kinds = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        return kind is not None and issubclass(kind, self.__kinds)


class redirect_stdout:
    _stream = "stdout"

    def __init__(self, new_target: Any) -> None:
        self.__target = new_target
        self.__replaced: list[Any] = []

    def __enter__(self) -> Any:
        self.__replaced.append(getattr(sys, self._stream))
        setattr(sys, self._stream, self.__target)
        return self.__target

    def __exit__(self, *failure: Any) -> None:
        setattr(sys, self._stream, self.__replaced.pop())


class redirect_stderr(redirect_stdout):
    _stream = "stderr"


def _chain(newer: BaseException, older: BaseException | None, handled: Any) -> None:
    """Gives `newer` the context that it would have if `older` had been in flight."""
    link = newer
    while link is not older:
        if link.__context__ is None or link.__context__ is handled:
            link.__context__ = older
            return
        link = link.__context__


class ExitStack:
    def __init__(self) -> None:
        self.__exits: list[Callable[..., Any]] = []

    def enter_context(self, manager: Any) -> Any:
        cls = type(manager)
        if not (hasattr(cls, "__enter__") and hasattr(cls, "__exit__")):
            raise TypeError(
                f"'{cls.__module__}.{cls.__qualname__}' object does not support the context "
                "manager protocol"
            )
        entered = cls.__enter__(manager)
        self.push(manager)
        return entered

    def push(self, exit: Any) -> Any:
        method = getattr(type(exit), "__exit__", None)
        self.__exits.append(partial(method, exit) if method else exit)
        return exit

    def callback(self, callback: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        def call_back(*failure: Any) -> None:
            callback(*args, **kwargs)

        self.__exits.append(call_back)
        return callback

    def pop_all(self) -> ExitStack:
        heir = type(self)()
        heir.__exits, self.__exits = self.__exits, []
        return heir

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __enter__(self) -> ExitStack:
        return self

    def __exit__(self, kind: Any, original: Any, traceback: Any) -> bool:
        error = original
        while self.__exits:
            leave = self.__exits.pop()
            try:
                if error is None:
                    leave(None, None, None)
                elif leave(type(error), error, error.__traceback__):
                    error = None
            except BaseException as newer:
                if newer is not original:
                    _chain(newer, error, original)
                error = newer
        if error is None or error is original:
            return error is not original
        context = error.__context__
        try:
            raise error
        finally:
            error.__context__ = context
