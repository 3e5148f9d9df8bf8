"""Operations in place: `x.f_(...)` writes the result of `x.f(...)` back into `x`."""

from __future__ import annotations

import _sotto
import _tensor
from _training.gradients import refuse_stale_gradient

import paddle
from paddle._api import Any, Name, Operand, Tensor, method, tensor_method
from paddle.autograd import no_grad
from paddle.framework import promoted
from paddle.tensor import creation, random
from paddle.tensor.manipulation import integers
from paddle.tensor.search import where

# These are stricter in place: they take no number, and no tensor of another kind.
_OF_TWO_TENSORS = """add div divide floor_divide floor_mod mod mul multiply remainder sub
    subtract""".split()
# These may change the dtype. The tensor then has new elements, and its views keep the old ones.
_RETYPING = """cast equal greater_equal greater_than ldexp less less_equal less_than logical_and
    logical_not logical_or logical_xor not_equal""".split()
# Paddle's make several changes, each of which counts in `inplace_version`.
_CHANGES = dict(gammainc=3, hypot=3, lcm=4, ldexp=2, nan_to_num=3, sinc=4)


def become(op: str, x: Tensor, result: Tensor) -> Tensor:
    """Makes `x` stand for the elements of `result`, which may have any shape and dtype."""
    needs_gradient = x.is_leaf and not x.stop_gradient
    if needs_gradient and not result.stop_gradient:
        raise ValueError(f"{op}: a leaf tensor that needs a gradient cannot be changed")
    keeps_flag = not x.stop_gradient and not _tensor.grad_enabled.cell_contents
    if needs_gradient or keeps_flag or type(x) is not type(result):
        _set_data(x, result)
    else:
        _tensor.become(x, result)
    _tensor.count_change(x)
    return x


def _written(op: str, x: Tensor, result: Tensor, may_retype: bool) -> Tensor:
    if result.shape != x.shape:
        raise ValueError(f"{op}: shape {result.shape} does not fit {x.shape}")
    if result.dtype is x.dtype:
        _tensor.write(x, result)
        return x
    if not may_retype:
        raise _sotto.unsupported(f"{op} that changes {x.dtype} to {result.dtype}")
    return become(op, x, result)


def updated(name: str, compute: Any, x: Tensor, args: Any, kwargs: dict[str, Any]) -> Tensor:
    """`x`, once it holds `compute(x, *args, **kwargs)`."""
    result = compute(x, *args, **kwargs)
    if not result.stop_gradient:
        # The derivative may have saved `x`, which is about to change. Give it a copy instead.
        old = _tensor.cast(x)
        result = compute(old, *[old if arg is x else arg for arg in args], **kwargs)
        if name in ("mul", "multiply"):
            _tensor.tie(result, False)
    return _written(f"{name}_", x, result, name in _RETYPING)


def _publish_in_place(name: str) -> None:
    is_strict = name in _OF_TWO_TENSORS

    # The underscore of this name is what makes its write count in `inplace_version`.
    def update_(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        compute = getattr(Tensor, name)
        if is_strict and args and promoted(f"{name}_", x, args[0])[0] is not x:
            raise _sotto.unsupported(f"{name}_ that changes {x.dtype} to {args[0].dtype}")
        updated(name, compute, x, args, kwargs)
        if name in _CHANGES:
            _tensor.count_change(x, _CHANGES[name] - 1)
        return x

    update_.__name__ = update_.__qualname__ = name + "_"
    (tensor_method if name == "fill_diagonal_tensor" else method)(update_)


_PLAIN = """abs acos acosh add addmm asin asinh atan atanh baddbmm bitwise_and bitwise_invert
    bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil clamp clip
    copysign cos cosh cumprod cumsum digamma div divide erf erfinv exp expm1 fill_diagonal_tensor
    floor floor_divide floor_mod frac gammainc gammaincc gammaln hypot i0 index_add
    index_put lcm lerp lgamma log log10 log1p log2 logit masked_fill masked_scatter mod mul
    multigammaln multiply nan_to_num neg polygamma pow put_along_axis reciprocal remainder renorm
    round rsqrt scale scatter scatter_add sigmoid sin sinc sinh sqrt square sub subtract tan tanh
    tril triu trunc""".split()
for _name in _PLAIN + _RETYPING:
    _publish_in_place(_name)


@method
def gcd_(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """Paddle's changes `x` twice more for each round of Euclid's algorithm."""
    divisor = paddle.gcd(x, y)
    dividend, rest = abs(x), abs(y)
    _written("gcd_", x, divisor, False)
    while (rest != 0).any():
        dividend, rest = rest, dividend % _tensor.where(rest == 0, 1, rest)
        _tensor.count_change(x, 2)
    return x


@method
def index_fill_(x: Tensor, index: Tensor, axis: int, value: Operand, name: Name = None) -> Tensor:
    updated("index_fill", paddle.index_fill, x, (index, axis, value), {})
    _tensor.count_change(x, 2 if index.size else -1)
    return x


@method
def where_(
    condition: Tensor, x: Tensor | None = None, y: Tensor | None = None, name: Name = None
) -> Tensor:
    """This writes to `x`."""
    if not (isinstance(x, Tensor) and isinstance(y, Tensor)):
        raise ValueError("where_: x and y must be tensors")
    return _written("where_", x, where(condition, x, y), False)


@tensor_method
def fill_(self: Tensor, value: float) -> Tensor:
    if not isinstance(value, (int, float, complex)):
        raise TypeError(f"fill_: expected a number, not {type(value).__name__}")
    self[...] = value
    return self


@tensor_method
def zero_(self: Tensor) -> Tensor:
    return fill_(self, 0)


@tensor_method
def set_value(self: Tensor, value: Any) -> None:
    """As in Paddle, a graph that saved this tensor goes on with the new values."""
    if isinstance(value, (list, tuple)):
        raise AssertionError(f"set_value: expected a tensor or array, not {type(value).__name__}")
    value = value.detach() if isinstance(value, Tensor) else creation.to_tensor(value)
    if value.shape != self.shape or value.dtype is not self.dtype:
        raise ValueError(
            f"set_value: {value.dtype}{value.shape} does not fit {self.dtype}{self.shape}"
        )
    _tensor.overwrite(self, value)


@tensor_method
def copy_(self: Tensor, other: Tensor, blocking: bool = True) -> Tensor:
    """Unlike PyTorch's, this takes over the shape of `other`."""
    if other.dtype is not self.dtype:
        raise RuntimeError(f"copy_: {other.dtype} does not fit {self.dtype}")
    with no_grad():
        if other.shape == self.shape:
            _tensor.overwrite(self, other)
        else:
            _set_data(self, _tensor.cast(other))
    return self


def drawn(x: Tensor, values: Tensor, changes: int = 1) -> Tensor:
    """What `x` was computed from gets no gradient through its new values.

    `changes` is what Paddle's adds to `inplace_version`.
    """
    x[...] = values
    _tensor.count_change(x, changes - 1)
    return x


@tensor_method
def uniform_(
    self: Tensor, min: float = 0.0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    return drawn(self, random.uniform(self.shape, self.dtype, min, max, seed))


@method
def normal_(x: Tensor, mean: float = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    return drawn(x, random.randn(x.shape, x.dtype) * std + mean)


@tensor_method
def exponential_(self: Tensor, lam: float = 1.0, name: Name = None) -> Tensor:
    values = _tensor.log1p(-random.rand_like(self)) / -lam
    return copy_(self, values) if self.is_leaf else drawn(self, values, 0)


@method
def bernoulli_(x: Tensor, p: Operand = 0.5, name: Name = None) -> Tensor:
    return drawn(x, random.rand(x.shape, "float32") < p, 3)


@tensor_method
def fill_diagonal_(
    self: Tensor, value: float, offset: int = 0, wrap: bool = False, name: Name = None
) -> Tensor:
    """With `wrap`, the diagonal of a tall matrix starts again after each row that it misses."""
    if self.ndim < 2 or (self.ndim > 2 and any([size != len(self) for size in self.shape])):
        raise ValueError(f"fill_diagonal_: shape {self.shape} is neither a matrix nor a cube")
    rows = _tensor.iota([len(self)] + [1] * (self.ndim - 1), "int64")
    width = self.shape[-1]
    rows = rows % (width + 1) if wrap else rows
    # Paddle stops at the end of the top square.
    is_chosen = (_tensor.iota(width, "int64") - rows == offset) & (rows < width)
    for later in range(1, self.ndim - 1):
        is_chosen = is_chosen & (_tensor.iota([width] + [1] * later, "int64") == rows)
    self[is_chosen] = value
    return self


def _set_data(self: Tensor, data: Tensor) -> None:
    """From now on the two share their elements. Views of the old ones keep those."""
    if not isinstance(data, Tensor):
        raise ValueError(f"data must be a Tensor, not {type(data).__name__}")
    is_alike = data.dtype is self.dtype and data.shape == self.shape
    if not is_alike and not self.is_leaf:
        raise _sotto.unsupported("changing the dtype or shape of a computed tensor in place")
    grad = self.grad
    old = _tensor.rebind(self, data)
    if not is_alike and not old.stop_gradient:
        _tensor.ensure_hook(old, refuse_stale_gradient)
    if not is_alike and grad is not None and grad.shape == data.shape:
        self.grad = grad.astype(data.dtype)


Tensor.data = property(Tensor.detach, _set_data)


def _publish_change_of_shape(name: str) -> None:
    def update(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        result = getattr(paddle, name)(x, *args, **kwargs)
        shape = args[0] if args else kwargs.get("shape")
        if name == "reshape" and isinstance(shape, (list, tuple)) and x.shape == integers(shape):
            return x
        return become(f"{name}_", x, result)

    update.__name__ = update.__qualname__ = name + "_"
    method(update)


for _name in "flatten reshape squeeze t transpose unsqueeze".split():
    _publish_change_of_shape(_name)
