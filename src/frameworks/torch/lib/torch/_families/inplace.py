"""Operations in place: `x.f_(...)` writes the result of `x.f(...)` back into `x`."""

from __future__ import annotations

import math

import _sotto
import _tensor
import _torch
from _composites import converted
from _tensor import grad_enabled

from torch._api import Any, Operand, Tensor, function, method, named, tensor_method
from torch._checks import check_tensors, filler, sizes_of
from torch._families.promotion import can_cast


def written(op: str, x: Tensor, result: Tensor) -> Tensor:
    if result.shape != x.shape:
        raise RuntimeError(f"{op}: shape {list(result.shape)} does not fit {list(x.shape)}")
    if result.dtype is not x.dtype and not can_cast(result.dtype, x.dtype):
        raise RuntimeError(f"{op}: a result of {result.dtype} cannot be cast to {x.dtype}")
    _tensor.write(x, converted(result, x.dtype))
    return x


def updated(op: str, compute: Any, x: Tensor, args: Any, kwargs: dict[str, Any]) -> Tensor:
    """`x`, once it holds `compute(x, *args, **kwargs)`."""
    operands = x, *args, *kwargs.values()
    is_tracked = [isinstance(each, Tensor) and each.requires_grad for each in operands]
    if True not in is_tracked or not grad_enabled.cell_contents:
        return written(op, x, compute(x, *args, **kwargs))
    # The derivative may save `x`, which is about to change. Give it a copy instead.
    old = _tensor.cast(x)
    return written(op, x, compute(old, *[old if arg is x else arg for arg in args], **kwargs))


def publish_in_place(names: str, publisher: Any = tensor_method) -> None:
    """Gives each of these methods its form with an underscore."""
    for name in names.split():
        publisher(_in_place(name))


def _in_place(name: str) -> Any:
    op = f"{name}_"

    def update_(self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if args:
            _torch.check_apart(self, args[0])
        return updated(op, getattr(Tensor, name), self, args, kwargs)

    return named(op, update_)


publish_in_place(
    """abs acos arccos arcsin arctan asin atan ceil clamp clamp_max clamp_min clip cos cosh erf exp
    expm1 fix floor frac index_put log log10 log1p log2 nan_to_num neg negative reciprocal round
    rsqrt sigmoid sin sinh sqrt square tan tanh trunc""",
    method,
)
publish_in_place(
    """absolute addbmm addcdiv addcmul addmm addmv addr arctan2 atan2 baddbmm bitwise_and
    bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor cumprod cumsum div
    divide eq floor_divide fmod ge greater greater_equal gt index_add index_copy index_fill
    index_reduce le lerp less less_equal logical_and logical_not logical_or logical_xor lt
    masked_fill masked_scatter mul multiply ne not_equal pow remainder scatter scatter_add
    scatter_reduce sign subtract tril triu true_divide"""
)


@tensor_method
def add_(self: Tensor, other: Operand, *, alpha: float = 1) -> Tensor:
    """The derivative of this and the next saves nothing."""
    _torch.check_apart(self, other)
    return written("add_", self, Tensor.add(self, other, alpha=alpha))


@tensor_method
def sub_(self: Tensor, other: Operand, *, alpha: float = 1) -> Tensor:
    _torch.check_apart(self, other)
    return written("sub_", self, Tensor.sub(self, other, alpha=alpha))


def _publish_augmented(stem: str) -> None:
    op, operator = f"__i{stem}__", getattr(_torch, stem, None) or getattr(Tensor, f"__{stem}__")
    saves = stem not in ("add", "sub")

    def update(self: Tensor, other: Any) -> Any:
        if not isinstance(other, (Tensor, int, float, complex)):
            if getattr(other, "ndim", None) != 0:
                return NotImplemented
            other = other.item()
        _torch.check_apart(self, other)
        if saves:
            return updated(op, operator, self, (other,), {})
        return written(op, self, operator(self, other))

    tensor_method(named(op, update))


for _stem in "add and floordiv mod mul or pow sub truediv xor".split():
    _publish_augmented(_stem)


@method
def fill_(input: Tensor, value: Operand) -> Tensor:
    input[...] = filler("fill_", value, input.dtype)
    return input


@function
def fill(input: Tensor, value: Operand) -> Tensor:
    return fill_(_tensor.cast(input), value)


@method
def zero_(input: Tensor) -> Tensor:
    return fill_(input, 0)


@tensor_method
def copy_(self: Tensor, other: Operand, non_blocking: bool = False) -> Tensor:
    _torch.check_apart(self, other)
    values = (
        other.to(self.dtype) if isinstance(other, Tensor) else filler("copy_", other, self.dtype)
    )
    _tensor.write(self, _tensor.expand(values, self.shape))
    return self


@tensor_method
def fill_diagonal_(self: Tensor, fill_value: float, wrap: bool = False) -> Tensor:
    """With `wrap`, the diagonal of a tall matrix starts again after each row that it misses."""
    shape = self.shape
    if len(shape) < 2 or (len(shape) > 2 and any([size != shape[0] for size in shape])):
        raise RuntimeError(f"fill_diagonal_: shape {list(shape)} is neither a matrix nor a cube")
    rows = _tensor.iota([shape[0]] + [1] * (len(shape) - 1), "int64")
    rows = rows % (shape[-1] + 1) if wrap else rows
    is_chosen = rows >= 0
    for later in range(len(shape) - 1):
        is_chosen = is_chosen & (_tensor.iota([shape[-1]] + [1] * later, "int64") == rows)
    return self.masked_fill_(is_chosen, fill_value)


def become(op: str, x: Tensor, view: Tensor) -> Tensor:
    """Makes `x` stand for `view`, which may have any shape."""
    if x.requires_grad and x.is_leaf and grad_enabled.cell_contents:
        raise RuntimeError(f"{op}: a leaf tensor that needs a gradient cannot be changed")
    if type(x) is not type(view) or (x.requires_grad and not grad_enabled.cell_contents):
        x.data = view
    else:
        _tensor.become(x, view)
    return x


def _publish_change_of_shape(name: str) -> None:
    def update(self: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return become(f"{name}_", self, getattr(self, name)(*args, **kwargs))

    tensor_method(named(f"{name}_", update))


for _name in "squeeze swapaxes swapdims t transpose unsqueeze".split():
    _publish_change_of_shape(_name)


@tensor_method
def resize_(self: Tensor, *sizes: Any, size: Any = None) -> Tensor:
    """New elements are zeros."""
    shape = sizes_of(sizes, size)
    if self.shape == tuple(shape):
        return self
    if self.requires_grad:
        raise RuntimeError("resize_: a tensor that needs a gradient cannot be resized")
    count, own = math.prod(shape), _tensor.count(self)
    is_shared = 0 < own < count and _tensor.has_sharers(self)
    if own and (count > own or not self.is_contiguous()):  # it reads on in the storage
        flat = self.untyped_storage().elements(self.dtype)[self.storage_offset() :]
    else:
        flat = self.flatten()
    if count > len(flat):
        if is_shared:
            raise _sotto.unsupported("resize_ beyond the end of a storage that has other views")
        flat = _tensor.concat([flat, _tensor.fill(count - len(flat), self.dtype, 0)], 0)
    return become("resize_", self, _tensor.reshape(flat[:count], shape))


@method
def resize_as_(input: Tensor, the_template: Tensor) -> Tensor:
    return resize_(input, the_template.shape)


def delivered(result: Any, out: Any) -> Any:
    """`out`, once it has the shape and elements of `result`. Both may be tuples."""
    if isinstance(result, tuple):
        return type(result)([delivered(*pair) for pair in zip(result, out, strict=True)])
    check_tensors("out", out)
    if grad_enabled.cell_contents and (result.requires_grad or out.requires_grad):
        raise RuntimeError("a function that is given `out` has no gradient, but one is needed")
    return written("out", resize_(out, result.shape), result)
