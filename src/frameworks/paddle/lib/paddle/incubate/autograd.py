"""The derivatives of a function at a point."""

from __future__ import annotations

import _tensor
from _training.gradients import listed

from paddle._api import Any, Callable, Tensor
from paddle.autograd.jacobians import Rows, pulled_back


def _apart(xs: Any) -> list[Tensor]:
    """Tensors that need a gradient, and are distinct even if some of `xs` are one."""
    if not all([isinstance(x, Tensor) for x in listed(xs)]):
        raise TypeError("expected a tensor or a sequence of them")
    return [x.detach().requires_grad_() if x.stop_gradient else _tensor.cast(x) for x in listed(xs)]


def _directions(v: Any, places: list[Tensor]) -> list[Tensor] | None:
    if v is None:
        return None
    given, wanted = [[x.shape for x in each] for each in (_apart(v), places)]
    if given != wanted:
        raise RuntimeError(f"v has the shapes {given}, not {wanted}")
    return _apart(v)


def _like(model: Any, tensors: list[Tensor]) -> Any:
    return tensors[0] if isinstance(model, Tensor) else tuple(tensors)


def vjp(func: Callable[..., Any], xs: Any, v: Any = None) -> tuple[Any, Any]:
    inputs = _apart(xs)
    ys = func(*inputs)
    return ys, _like(xs, pulled_back(ys, inputs, _directions(v, listed(ys))))


def jvp(func: Callable[..., Any], xs: Any, v: Any = None) -> tuple[Any, Any]:
    """A backward pass is linear in its seeds, and its own derivative in them is the transpose."""
    inputs = _apart(xs)
    ys = func(*inputs)
    seeds = _apart([_tensor.fill(y.shape, y.dtype, 0) for y in listed(ys)])
    return ys, _like(ys, pulled_back(pulled_back(ys, inputs, seeds), seeds, _directions(v, inputs)))


class Jacobian:
    """Of all the results' elements, along all the arguments'."""

    def __init__(self, func: Callable[..., Any], xs: Any, is_batched: bool = False) -> None:
        inputs = _apart(xs)
        self._rows = Rows(listed(func(*inputs)), inputs, is_batched)
        self._shown = [is_batched, True, True]
        self.shape = tuple(self._rows.sizes[not is_batched :])

    def __getitem__(self, indexes: Any) -> Tensor:
        return self._rows.select(indexes, self._shown)


class Hessian(Jacobian):
    def __init__(self, func: Callable[..., Any], xs: Any, is_batched: bool = False) -> None:
        def slopes(*inputs: Tensor) -> Tensor:
            first = Jacobian(func, inputs, is_batched)
            if first.shape[-2] != 1:
                raise RuntimeError("Hessian: the function must give one element for a sample")
            return first[:, 0] if is_batched else first[0]

        super().__init__(slopes, xs, is_batched)
