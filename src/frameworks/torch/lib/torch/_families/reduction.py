"""Sums, extremes and moments over axes; and running totals and orders along one."""

from __future__ import annotations

import math

import _tensor
from _composites import boolean, converted, int64, reductions, shaping, widened
from _tensor import resolve_axis

from torch import return_types
from torch._api import Any, Dims, DType, Tensor, function, method, named
from torch._checks import (
    as_floats,
    axes_of,
    check_floats,
    check_numbers,
    check_tensors,
    is_exact,
    number,
)

_Max, _Min, _Sort, _TopK = map(return_types.define, ("max", "min", "sort", "topk"))


def count_of(op: str, x: Tensor, dim: Dims) -> int:
    """How many elements each result stands for."""
    axes = [] if dim is None else axes_of(op, dim, x.ndim)
    shape = x.shape
    return math.prod([shape[axis] for axis in axes]) if axes and shape else _tensor.count(x)


def _all_axes(op: str, keepdim: bool) -> Any:
    """For a call that leaves `dim` out, whose default is `...` where None would differ."""
    if keepdim:
        raise TypeError(f"{op}: `keepdim` needs a `dim`")


def _accumulated(op: str, x: Tensor, dtype: DType) -> Tensor:
    check_tensors(op, x)
    return converted(x, int64 if dtype is None and is_exact(x.dtype) else dtype)


@method
def sum(input: Tensor, dim: Dims = ..., keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    dim = _all_axes("sum", keepdim) if dim is ... else dim
    if dtype is boolean:
        return reductions.any_true(input, dim, keepdim)
    return _tensor.sum(_accumulated("sum", input, dtype), dim, keepdim)


@method
def prod(input: Tensor, dim: Dims = ..., keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    dim = _all_axes("prod", keepdim) if dim is ... else resolve_axis("prod", dim, input.ndim or 1)
    return _tensor.prod(_accumulated("prod", input, dtype), dim, keepdim)


@method
def cumsum(input: Tensor, dim: int, *, dtype: DType = None) -> Tensor:
    return _tensor.cumsum(_accumulated("cumsum", input, dtype), dim)


@method
def cumprod(input: Tensor, dim: int, *, dtype: DType = None) -> Tensor:
    return _tensor.cumprod(_accumulated("cumprod", input, dtype), dim)


@method
def mean(input: Tensor, dim: Dims = ..., keepdim: bool = False, *, dtype: DType = None) -> Tensor:
    dim = _all_axes("mean", keepdim) if dim is ... else dim
    check_tensors("mean", input)
    x = converted(input, dtype)
    check_floats("mean", x)
    total = _tensor.sum(x if x.dtype.is_complex else widened(x), dim, keepdim)
    return converted(total / count_of("mean", x, dim), x.dtype)


def _root(x: Tensor) -> Tensor:
    """With a gradient of 0 at 0."""
    if not x.requires_grad:
        return _tensor.sqrt(x)
    return _tensor.where(x == 0, 0, _tensor.sqrt(_tensor.where(x == 0, 1, x)))


def _publish_spread(name: str) -> None:
    def spread(
        input: Tensor,
        dim: Any = None,
        unbiased: bool | None = None,
        keepdim: bool = False,
        *,
        correction: float | None = None,
    ) -> Any:
        if isinstance(dim, bool):
            dim, unbiased = None, dim
        if correction is None:
            correction = 1 if unbiased is None or unbiased else 0
        check_floats(name, input)
        count = count_of(name, input, dim)
        first, *others = (input.real, input.imag) if input.dtype.is_complex else (input,)
        result = reductions.variance(widened(first), dim, keepdim, count, correction)
        for part in others:
            result = result + reductions.variance(part, dim, keepdim, count, correction)
        result = converted(_root(result) if name.startswith("std") else result, first.dtype)
        result = _tensor.watching(result) if name == "std" else result
        return (result, mean(input, dim, keepdim)) if name.endswith("mean") else result

    (function if name.endswith("mean") else method)(named(name, spread))


for _name in "std", "std_mean", "var", "var_mean":
    _publish_spread(_name)


@method
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    return _tensor.watching(reductions.logsumexp(as_floats(input), dim, keepdim))


@method
def norm(
    input: Tensor, p: Any = "fro", dim: Dims = None, keepdim: bool = False, dtype: DType = None
) -> Tensor:
    if p == "nuc":
        from torch import linalg

        return linalg.matrix_norm(input, p, (-2, -1) if dim is None else dim, keepdim, dtype=dtype)
    check_floats("norm", input)
    x = converted(input, dtype)
    x = abs(x) if x.dtype.is_complex else x
    wide = widened(x)
    if p in ("fro", None, 2):
        result = _root(_tensor.sum(wide * wide, dim, keepdim))
    elif p == 1:
        result = _tensor.sum(abs(wide), dim, keepdim)
    elif p == 0:
        result = _tensor.sum(abs(wide.sign()), dim, keepdim)
    elif p in (math.inf, -math.inf):
        result = (_tensor.max if p > 0 else _tensor.min)(abs(wide), dim, keepdim)
    else:  # a zero has a gradient of 0, as an element and as a total
        powers = _tensor.where(wide == 0, 0 if p > 0 else math.inf, abs(wide + (wide == 0)) ** p)
        total = _tensor.sum(powers, dim, keepdim)
        result = _tensor.where(total == 0, 0, (total + (total == 0)) ** (1 / p))
    return _tensor.watching(converted(result, x.dtype))


def _check_not_empty(op: str, x: Tensor, dim: Dims) -> None:
    if _tensor.count(x) == 0 and count_of(op, x, dim) == 0:
        raise (RuntimeError if dim is None else IndexError)(f"{op}: there are no elements")


def _publish_extreme(name: str, result_type: Any) -> None:
    reduce, locate = getattr(_tensor, name), getattr(_tensor, f"arg{name}")
    choose = getattr(_tensor, f"{name}imum")

    def extreme(input: Tensor, dim: Dims = ..., keepdim: bool = False, *, other: Any = None) -> Any:
        if other is not None or isinstance(dim, Tensor):
            return choose(input, dim if other is None else other)
        if dim is ...:
            return reduce(input, _all_axes(name, keepdim))
        dim = resolve_axis(name, dim, input.ndim or 1)
        indices = first_place(input, dim, True)
        if input.requires_grad and input.ndim:  # only the first of equal elements has a gradient
            values = _tensor.gather(input, dim, indices)
        else:
            values = reduce(input, dim, True)
        pair = (values, indices) if keepdim else (values.squeeze(dim), indices.squeeze(dim))
        return result_type(pair)

    def value(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
        _check_not_empty(f"a{name}", input, dim)
        return reduce(input, dim, keepdim)

    def place(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
        check_numbers(f"arg{name}", input)
        return first_place(input, dim, keepdim)

    def first_place(input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
        if dim is not None:
            dim = resolve_axis(name, dim, input.ndim or 1)
        _check_not_empty(name, input, () if dim is None else dim)
        return locate(input, dim, keepdim)

    method(named(name, extreme))
    method(named(f"a{name}", value))
    method(named(f"arg{name}", place))


_publish_extreme("max", _Max)
_publish_extreme("min", _Min)


def _truth(x: Tensor, dim: Dims, keepdim: bool, is_for_all: bool) -> Tensor:
    """No axes are none here, and bytes stay bytes."""
    check_tensors("all" if is_for_all else "any", x)
    truths = _tensor.cast(x, boolean)
    if not isinstance(dim, (tuple, list)) or dim:
        found = reductions.any_true(~truths if is_for_all else truths, dim, keepdim)
        truths = ~found if is_for_all else found
    return converted(truths, x.dtype) if x.dtype is _tensor.dtype("uint8") else truths


@method
def any(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    return _truth(input, dim, keepdim, False)


@method
def all(input: Tensor, dim: Dims = None, keepdim: bool = False) -> Tensor:
    return _truth(input, dim, keepdim, True)


@method
def count_nonzero(input: Tensor, dim: Dims = None) -> Tensor:
    return sum(input != 0, dim)


@method
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor:
    """Always stable."""
    if not descending or input.ndim == 0:
        return _tensor.argsort(input, dim)
    return shaping.descending_order(input.detach(), resolve_axis("sort", dim, input.ndim))


@method
def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: Any = False) -> Any:
    order = argsort(input, dim, descending)
    values = _tensor.gather(input, dim, order) if input.ndim else _tensor.cast(input)
    return _Sort([_tensor.in_order_of(each, [input]) for each in (values, order)])


@method
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    check_numbers("topk", input)
    k, axis = number("topk", k), resolve_axis("topk", dim, input.ndim or 1)
    if not 0 <= k <= (input.shape[axis] if input.ndim else 1):
        raise RuntimeError(f"topk: axis {dim} of {list(input.shape)} does not have {k} elements")
    if input.ndim == 0:
        return _TopK(sort(input))
    order = _tensor.cast(shaping.narrowed(argsort(input, axis, largest), axis, None, k))
    return _TopK((_tensor.gather(input, axis, order), order))
