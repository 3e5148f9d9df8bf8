"""Comparing tensors in tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import torch
from torch._api import Any, Tensor

_TOLERANCES = {torch.float16: (1e-3, 1e-5), torch.bfloat16: (1.6e-2, 1e-5)}  # rtol and atol
_TOLERANCES |= dict.fromkeys([torch.float32, torch.complex64], (1.3e-6, 1e-5))
_TOLERANCES |= dict.fromkeys([torch.float64, torch.complex128], (1e-7, 1e-7))
_NUMBERS = {bool: torch.bool, int: torch.int64, float: torch.float64, complex: torch.complex128}


def _pairs(actual: Any, expected: Any, path: str) -> list[tuple[Any, Any, str]]:
    """The leaves of two nests, and where each pair is."""
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        keys, others = list(actual), list(expected)
    elif all([isinstance(it, Sequence) and not isinstance(it, str) for it in (actual, expected)]):
        keys, others = list(range(len(actual))), list(range(len(expected)))
    else:
        return [] if actual is None and expected is None else [(actual, expected, path)]
    if set(keys) != set(others):
        raise AssertionError(f"The items{path and ' of '}{path} differ: {keys} and {others}.")
    return [pair for key in keys for pair in _pairs(actual[key], expected[key], f"{path}[{key!r}]")]


def _tensors(actual: Any, expected: Any, allow_subclasses: bool) -> list[Tensor]:
    """Two numbers have the same dtype only if they have the same type."""
    both = [
        it.item() if type(it).__module__ == "numpy" and not hasattr(it, "__len__") else it
        for it in (actual, expected)
    ]
    if all([type(it) in _NUMBERS for it in both]) and (type(both[0]) is bool) == (
        type(both[1]) is bool
    ):
        return [torch.tensor(it, dtype=_NUMBERS[type(it)]) for it in both]
    is_related = isinstance(actual, type(expected)) or isinstance(expected, type(actual))
    is_alike = is_related if allow_subclasses else type(actual) is type(expected)
    if not is_alike or not hasattr(actual, "shape"):
        raise TypeError(
            f"cannot compare a {type(actual).__name__} with a {type(expected).__name__}"
        )
    return [torch.as_tensor(it).detach() for it in (actual, expected)]


def _difference(a: Tensor, b: Tensor, rtol: Any, atol: Any, equal_nan: bool) -> str:
    if rtol is None:
        rtol, atol = map(max, *[_TOLERANCES.get(it.dtype, (0, 0)) for it in (a, b)])
    dtype = torch.promote_types(a.dtype, b.dtype)
    a, b = a.to(dtype), b.to(dtype)
    is_off = ~torch.isclose(a, b, rtol, atol, equal_nan) if rtol or atol or equal_nan else a != b
    if not is_off.any():
        return ""
    wide = torch.promote_types(dtype, torch.float64)
    gaps = abs(a.to(wide) - b.to(wide))
    subject = "Tensor-likes" if a.ndim else "Scalars"
    lines = [f"{subject} are not {'close' if rtol or atol else 'equal'}!\n"]
    lines.append(
        f"Mismatched elements: {is_off.sum()} / {a.numel()} ({is_off.double().mean():.1%})"
    )
    for kind, sizes, limit in ("absolute", gaps, atol), ("relative", gaps / abs(b.to(wide)), rtol):
        size, place = torch.where(is_off, sizes, 0).flatten().max(0)
        index = tuple(map(int, torch.unravel_index(place, a.shape)))
        lines.append(f"Greatest {kind} difference: {size} at index {index} (up to {limit} allowed)")
    return "\n".join(lines)


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: Any = None,
) -> None:
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close: give both `rtol` and `atol`, or neither")
    for first, second, path in _pairs(actual, expected, ""):
        a, b = _tensors(first, second, allow_subclasses)
        attributes = [("shape", a.shape, b.shape)] + [("dtype", a.dtype, b.dtype)] * check_dtype
        attributes += [("stride()", a.stride(), b.stride())] if check_stride else []
        unequal = [
            f"The values of '{name}' differ: {x} != {y}." for name, x, y in attributes if x != y
        ]
        if complaint := unequal[0] if unequal else _difference(a, b, rtol, atol, equal_nan):
            complaint += f"\n\nThe failure occurred for item {path}" if path else ""
            raise AssertionError(msg(complaint) if callable(msg) else msg or complaint)
