"""Assertions about arrays. They take whatever converts to one, Paddle's tensors included."""

from __future__ import annotations

import math

from numpy._api import Any, Array, Callable
from numpy._array import common_dtype, generic, isscalar, ndarray
from numpy._creation import asarray
from numpy._manipulation import broadcast_arrays
from numpy._ufuncs import UFUNCS, isclose


def _failure(header: str, err_msg: str, *lines: str) -> AssertionError:
    return AssertionError("\n".join(["", header, *([str(err_msg)] if err_msg else []), *lines]))


def _compare(
    holds: Callable[[Array, Array], Array],
    header: str,
    actual: Array,
    desired: Array,
    err_msg: str,
    verbose: bool,
    strict: bool = False,
) -> None:
    """A value of rank 0 is compared with every element of the other, unless `strict`."""
    a, b = asarray(actual), asarray(desired)
    if a.shape != b.shape and (strict or (a.ndim and b.ndim)):
        remarks = [f"(shapes {a.shape}, {b.shape} mismatch)"]
    elif strict and a.dtype != b.dtype:
        remarks = [f"(dtypes {a.dtype}, {b.dtype} mismatch)"]
    else:
        wrong = ~asarray(holds(a, b))
        if not wrong.any():
            return
        x, y = [each.ravel()[wrong.ravel()] * 1.0 for each in broadcast_arrays(a, b)]
        share = 100 * x.size / wrong.size
        remarks = [
            f"Mismatched elements: {x.size} / {wrong.size} ({share:.3g}%)",
            f"Max absolute difference among violations: {abs(x - y).max()}",
            f"Max relative difference among violations: {abs((x - y) / y).max()}",
        ]
    values = [f" ACTUAL: {a!r}", f" DESIRED: {b!r}"] if verbose else []
    raise _failure(header, err_msg, *remarks, *values)


def _same(a: Array, b: Array) -> Array:
    return (a == b) | ((a != a) & (b != b))


def _or_special(is_near: Array, a: Array, b: Array, equal_nan: bool = True) -> Array:
    """No tolerance reaches an infinity or a NaN."""
    is_finite = UFUNCS["isfinite"]
    return (is_near & is_finite(a) & is_finite(b)) | (_same(a, b) if equal_nan else a == b)


def assert_allclose(
    actual: Array,
    desired: Array,
    rtol: float = 1e-07,
    atol: float = 0,
    equal_nan: bool = True,
    err_msg: str = "",
    verbose: bool = True,
    *,
    strict: bool = False,
) -> None:
    def is_close(a: Array, b: Array) -> Array:
        return _or_special(isclose(a, b, rtol, atol), a, b, equal_nan)

    header = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _compare(is_close, header, actual, desired, err_msg, verbose, strict)


def assert_array_equal(
    actual: Array, desired: Array, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    _compare(_same, "Arrays are not equal", actual, desired, err_msg, verbose, strict)


def assert_array_less(
    x: Array, y: Array, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    def is_less(a: Array, b: Array) -> Array:
        return (a < b) | ((a != a) & (b != b))

    _compare(is_less, "Arrays are not strictly ordered `x < y`", x, y, err_msg, verbose, strict)


def assert_array_almost_equal(
    actual: Array, desired: Array, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    def is_near(a: Array, b: Array) -> Array:
        is_near = abs(a - b.astype(common_dtype([b, 1.0]))) < 1.5 * 10.0**-decimal
        return _or_special(is_near, a, b) & (is_near | ~UFUNCS["isfinite"](a))

    header = f"Arrays are not almost equal to {decimal} decimals"
    _compare(is_near, header, actual, desired, err_msg, verbose)


def _unequal(header: str, actual: Any, desired: Any, err_msg: str, verbose: bool) -> AssertionError:
    values = [f" ACTUAL: {actual!r}", f" DESIRED: {desired!r}"] if verbose else []
    return _failure(header, err_msg, *values)


def _is_complex(value: Any) -> bool:
    return isinstance(value, complex) or (isinstance(value, generic) and value.dtype.kind == "c")


def _parts(actual: Any, desired: Any) -> list[tuple[Any, Any]]:
    """Complex numbers are compared part by part."""
    if (_is_complex(actual) or _is_complex(desired)) and hasattr(actual, "imag"):
        if hasattr(desired, "imag"):
            return [(actual.real, desired.real), (actual.imag, desired.imag)]
    return [(actual, desired)]


def assert_almost_equal(
    actual: Array, desired: Array, decimal: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    if any([isinstance(each, (ndarray, list, tuple)) for each in (actual, desired)]):
        return assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)
    is_same = all([_same(a, b) for a, b in _parts(actual, desired)])
    if not (is_same or float(abs(desired - actual)) < 1.5 * 10.0**-decimal):
        header = f"Arrays are not almost equal to {decimal} decimals"
        raise _unequal(header, actual, desired, err_msg, verbose)


def _is_same_item(a: Any, b: Any) -> bool:
    """NaN equals itself, and the two zeros differ."""
    if isscalar(a) != isscalar(b):
        return False
    if isinstance(a, (int, float, generic)) and isinstance(b, (int, float, generic)):
        return math.copysign(1, a) == math.copysign(1, b) if a == 0 == b else bool(_same(a, b))
    return bool(b == a)


def assert_equal(
    actual: Any, desired: Any, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    """Looks inside dicts, lists and tuples, where `strict` does not reach."""
    keys: Any = None
    if isinstance(desired, dict):
        keys = desired if isinstance(actual, dict) and actual.keys() == desired.keys() else None
    elif isinstance(actual, (list, tuple)) and isinstance(desired, (list, tuple)):
        keys = range(len(desired)) if len(actual) == len(desired) else None
    elif isinstance(actual, ndarray) or isinstance(desired, ndarray):
        return assert_array_equal(actual, desired, err_msg, verbose, strict=strict)
    elif all([_is_same_item(a, b) for a, b in _parts(actual, desired)]):
        return
    if keys is None:
        raise _unequal("Items are not equal:", actual, desired, err_msg, verbose)
    for key in keys:
        assert_equal(actual[key], desired[key], f"item={key!r}\n{err_msg}", verbose)


def assert_(val: object, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def assert_raises(*args: Any, **kwargs: Any) -> Any:
    import unittest

    return unittest.TestCase().assertRaises(*args, **kwargs)


def assert_raises_regex(*args: Any, **kwargs: Any) -> Any:
    import unittest

    return unittest.TestCase().assertRaisesRegex(*args, **kwargs)
