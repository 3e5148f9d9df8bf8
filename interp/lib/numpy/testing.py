"""Assertions about arrays. They take whatever converts to one, Paddle's tensors included."""

from __future__ import annotations

from numpy._api import Any, Array, Callable, Tensor
from numpy._array import Elements
from numpy._creation import asarray
from numpy._manipulation import broadcast_arrays
from numpy._ufuncs import isclose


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
        return isclose(a, b, rtol, atol, equal_nan)

    header = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _compare(is_close, header, actual, desired, err_msg, verbose, strict)


def assert_array_equal(
    actual: Array, desired: Array, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    _compare(_same, "Arrays are not equal", actual, desired, err_msg, verbose, strict)


def assert_array_less(x: Array, y: Array, err_msg: str = "", verbose: bool = True) -> None:
    def is_less(a: Array, b: Array) -> Array:
        return (a < b) | ((a != a) & (b != b))

    _compare(is_less, "Arrays are not strictly ordered `x < y`", x, y, err_msg, verbose)


def assert_array_almost_equal(
    actual: Array, desired: Array, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    def is_near(a: Array, b: Array) -> Array:
        return _same(a, b) | (abs(a * 1.0 - b) < 1.5 * 10.0**-decimal)

    header = f"Arrays are not almost equal to {decimal} decimals"
    _compare(is_near, header, actual, desired, err_msg, verbose)


def assert_almost_equal(
    actual: Array, desired: Array, decimal: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)


def assert_equal(
    actual: Any, desired: Any, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    """Looks inside dicts, lists and tuples."""
    sequence, arrays = (list, tuple), (Elements, Tensor)
    keys: Any = None
    if isinstance(actual, dict) and isinstance(desired, dict):
        keys = desired if actual.keys() == desired.keys() else None
    elif isinstance(actual, sequence) and isinstance(desired, sequence):
        keys = range(len(desired)) if len(actual) == len(desired) else None
    elif isinstance(actual, arrays) or isinstance(desired, arrays):
        return assert_array_equal(actual, desired, err_msg, verbose, strict=strict)
    elif actual == desired or (actual != actual and desired != desired):
        return
    if keys is None:
        values = [f" ACTUAL: {actual!r}", f" DESIRED: {desired!r}"] if verbose else []
        raise _failure("Items are not equal:", err_msg, *values)
    for key in keys:
        assert_equal(actual[key], desired[key], f"item={key!r}\n{err_msg}", verbose, strict=strict)


def assert_(val: object, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def assert_raises(*args: Any, **kwargs: Any) -> Any:
    import unittest

    return unittest.TestCase().assertRaises(*args, **kwargs)
