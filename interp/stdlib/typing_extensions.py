"""All of `typing`, and the commonly used names that came after Python 3.11."""

from __future__ import annotations

import typing
import warnings
from functools import update_wrapper
from typing import *  # noqa: F403

_typing: typing.Any = typing

ReadOnly = _typing._Special("ReadOnly", _typing._wrap, "typing_extensions.")
TypeIs = _typing._Special("TypeIs", _typing._wrap, "typing_extensions.")
NoDefault = _typing._Special("NoDefault", None, "typing_extensions.")
override = _typing._marker("__override__")


class TypeVar(_typing.TypeVar):  # type: ignore[no-redef]
    def __init__(
        self,
        name: str,
        *constraints: object,
        default: object = NoDefault,
        infer_variance: bool = False,
        **options: object,
    ) -> None:
        super().__init__(name, *constraints, **options)
        self.__default__, self.__infer_variance__ = default, infer_variance


def deprecated(
    message: str, /, *, category: type[Warning] | None = DeprecationWarning, stacklevel: int = 1
) -> typing.Any:
    def warning_first(function: typing.Any) -> typing.Any:
        def call(*args: object, **kwargs: object) -> object:
            warnings.warn(message, category, stacklevel + 1)
            return function(*args, **kwargs)

        return function if category is None else update_wrapper(call, function)

    def decorate(target: typing.Any) -> typing.Any:
        if isinstance(target, type):
            target.__init__ = warning_first(target.__init__)  # type: ignore[misc]
        else:
            target = warning_first(target)
        target.__deprecated__ = message
        return target

    return decorate
