"""Equality of numbers, and of flat collections and arrays of them, within a tolerance."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence, Sized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RELATIVE, _ABSOLUTE = 1e-6, 1e-12


def _is_array(value: Any) -> bool:
    return hasattr(value, "shape") and hasattr(value, "tolist")


def _flat(nested: Any) -> list[Any]:
    return [leaf for it in nested for leaf in _flat(it)] if isinstance(nested, list) else [nested]


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes))


def _is_nested(item: Any) -> bool:
    return (
        len(item.shape) > 0 if _is_array(item) else isinstance(item, Mapping) or _is_sequence(item)
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, bool)


class approx:
    __array_ufunc__ = None  # so that an array leaves the comparison to this class
    __array_priority__ = 100
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False
    ) -> None:
        self.expected, self.rel, self.abs, self.nan_ok = expected, rel, abs, nan_ok
        if isinstance(expected, Mapping) or _is_sequence(expected):
            items = expected.values() if isinstance(expected, Mapping) else expected
            if any(_is_nested(item) for item in items):
                raise TypeError(f"pytest.approx() does not support nested data: {expected!r}")
        elif isinstance(expected, (set, frozenset)):
            raise TypeError(f"pytest.approx() only supports ordered sequences: {expected!r}")

    def _tolerance(self, expected: Any) -> float:
        absolute = _ABSOLUTE if self.abs is None else self.abs
        relative = (_RELATIVE if self.abs is None else 0) if self.rel is None else self.rel
        if not (absolute >= 0 and relative >= 0):
            raise ValueError("a tolerance can be neither negative nor NaN")
        return max(absolute, relative * abs(expected))

    def _is_near(self, actual: Any, expected: Any) -> bool:
        if _is_number(actual) and _is_number(expected) and actual == expected:
            return True
        if _is_array(expected):
            if not (_is_array(actual) or _is_sequence(actual)):
                return all(self._is_near(actual, it) for it in _flat(expected.tolist()))
            return self._are_arrays_near(actual, expected)
        if _is_array(actual):
            return all(self._is_near(it, expected) for it in _flat(actual.tolist()))
        if isinstance(expected, bool) and not isinstance(actual, bool):
            return False
        if actual == expected:
            return True
        if not (_is_number(expected) and isinstance(actual, numbers.Number)):
            return False
        if math.isnan(abs(expected)):
            return self.nan_ok and math.isnan(abs(actual))  # type: ignore[arg-type]
        return not math.isinf(abs(expected)) and abs(expected - actual) <= self._tolerance(expected)

    def _are_arrays_near(self, actual: Any, expected: Any) -> bool:
        if not _is_array(actual):
            actual = __import__("numpy").asarray(actual)
        if isinstance(actual, numbers.Number):
            return self._is_near(actual.tolist(), expected)  # type: ignore[attr-defined]
        if isinstance(expected, numbers.Number):
            return self._is_near(actual, expected.tolist())  # type: ignore[attr-defined]
        return tuple(actual.shape) == tuple(expected.shape) and all(
            map(self._is_near, _flat(actual.tolist()), _flat(expected.tolist()))
        )

    def __eq__(self, actual: Any) -> bool:
        expected = self.expected
        if isinstance(expected, Mapping):
            return (
                isinstance(actual, Mapping)
                and set(actual) == set(expected)
                and all(self._is_near(actual[key], expected[key]) for key in expected)
            )
        if _is_sequence(expected):
            return (
                isinstance(actual, Sized)
                and len(actual) == len(expected)
                and all(map(self._is_near, actual, expected))  # type: ignore[call-overload]
            )
        return self._is_near(actual, expected)

    def __bool__(self) -> bool:
        raise AssertionError("approx() has no truth; did you mean `assert a == approx(b)`?")

    def __repr__(self) -> str:
        if _is_number(self.expected) and math.isfinite(abs(self.expected)):
            return f"{self.expected} ± {self._tolerance(self.expected):.1e}"
        return f"approx({self.expected!r})"
