"""Operations in place: `x.f_(...)` writes the result of `x.f(...)` back into `x`."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Callable, Name, Operand, Tensor, method, tensor_method
from paddle.autograd import no_grad
from paddle.tensor import creation, indexing, math, random


def _publish_in_place(compute: Callable[..., Tensor]) -> None:
    def update(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        result = compute(x, *args, **kwargs)
        if not result.stop_gradient:
            # The derivative may have saved `x`, which is about to change. Give it a copy instead.
            old = _tensor.cast(x)
            result = compute(old, *[old if arg is x else arg for arg in args], **kwargs)
        _tensor.write(x, result)
        return x

    update.__name__ = update.__qualname__ = compute.__name__ + "_"
    method(update)


_MATH = """abs add ceil clip cos divide erf exp floor floor_divide lerp log multiply neg pow
    reciprocal remainder round rsqrt scale sigmoid sin sqrt square subtract tanh trunc"""
for _name in _MATH.split():
    _publish_in_place(getattr(math, _name))
_publish_in_place(creation.tril)
_publish_in_place(creation.triu)
_publish_in_place(indexing.masked_fill)
_publish_in_place(indexing.put_along_axis)
_publish_in_place(indexing.scatter)


@tensor_method
def fill_(self: Tensor, value: Operand) -> Tensor:
    self[...] = value
    return self


@tensor_method
def zero_(self: Tensor) -> Tensor:
    return fill_(self, 0)


@tensor_method
def set_value(self: Tensor, value: Any) -> None:
    with no_grad():
        creation.assign(value, self)


@tensor_method
def copy_(self: Tensor, other: Tensor, blocking: bool = True) -> Tensor:
    with no_grad():
        return fill_(self, other)


@tensor_method
def uniform_(
    self: Tensor, min: float = -1.0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    return copy_(self, random.uniform(self.shape, self.dtype, min, max, seed))


@tensor_method
def normal_(self: Tensor, mean: float = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    return copy_(self, random.randn(self.shape, self.dtype) * std + mean)
