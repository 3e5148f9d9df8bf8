"""Jacobians and Hessians, whose rows each take a backward pass when they are first asked for."""

from __future__ import annotations

import operator

import _tensor

from paddle._api import Any, Callable, Sequence, Tensor
from paddle.autograd import grad


def pulled_back(ys: Any, xs: Sequence[Tensor], seeds: Any = None) -> list[Tensor]:
    """Gradients that can be differentiated again. That of an `x` that is unused is zero."""
    found = grad(ys, xs, seeds, create_graph=True, allow_unused=True)
    return [
        _tensor.fill(x.shape, x.dtype, 0).requires_grad_(not x.stop_gradient) if g is None else g
        for x, g in zip(xs, found, strict=True)
    ]


class Rows:
    """The slopes of all elements of `ys` along all of `xs`, as [sample, y, x].

    With no batch, there is one sample.
    """

    def __init__(self, ys: Sequence[Tensor], xs: Sequence[Tensor], is_batched: bool) -> None:
        self._xs, self._is_batched = xs, is_batched
        self._ys = self._side_by_side(ys)
        samples, width = self._side_by_side([x.detach() for x in xs]).shape
        self.sizes = [samples, self._ys.shape[1], width]
        self._known: dict[int, Tensor] = {}

    def _side_by_side(self, tensors: Sequence[Tensor]) -> Tensor:
        rows = [_tensor.reshape(x, [len(x) if self._is_batched else 1, -1]) for x in tensors]
        return _tensor.concat(rows, 1)

    def _row(self, place: int) -> Tensor:
        if place not in self._known:
            self._known[place] = self._side_by_side(pulled_back(self._ys[:, place], self._xs))
        return self._known[place]

    def select(self, key: Any, shown: Sequence[bool]) -> Tensor:
        """`key` is for the axes that are `shown`. The others have a size of 1."""
        items = list(key) if isinstance(key, (list, tuple)) else [key]
        if len(items) > sum(shown) or any([item is ... for item in items]):
            raise IndexError(
                f"a Jacobian of {sum(shown)} axes takes as many ints or slices at most"
            )
        if not all([isinstance(item, (int, slice)) for item in items]):
            raise TypeError("a Jacobian takes ints and slices")
        items += [slice(None)] * (sum(shown) - len(items))
        samples, rows, columns = [items.pop(0) if is_shown else 0 for is_shown in shown]
        places = range(self.sizes[1])[rows]
        if isinstance(places, int):
            return self._row(places)[samples, columns]
        if not places:
            raise ValueError(f"{rows} chooses no row of the Jacobian")
        return _tensor.concat([self._row(n)[:, None] for n in places], 1)[samples, :, columns]


class Jacobian:
    """Stands for a tensor. Its axes are the batch's, and those that `ys` and `xs` have besides."""

    def __init__(self, ys: Tensor, xs: Tensor, is_batched: bool = False) -> None:
        ys = ys[()] if isinstance(ys, Jacobian) else ys
        for name, x in (("ys", ys), ("xs", xs)):
            if x.ndim - is_batched not in (0, 1):
                ranks = f"{int(is_batched)} or {is_batched + 1}"
                raise ValueError(f"jacobian: {name} must have {ranks} axes, not {x.ndim}")
        self._rows = Rows([ys], [xs], is_batched)
        self._shown = [is_batched, ys.ndim > is_batched, xs.ndim > is_batched]

    @property
    def shape(self) -> list[int]:
        return [n for n, is_shown in zip(self._rows.sizes, self._shown, strict=True) if is_shown]

    def __getitem__(self, indexes: Any) -> Tensor:
        keeps_rows = isinstance(indexes, slice) and self._shown == [True, False, True]
        if keeps_rows and self._rows.sizes[2] > 1:  # as in Paddle, though `shape` lacks that axis
            return self._rows.select(indexes, [True, True, True])
        return self._rows.select(indexes, self._shown)

    def _whole(self) -> Tensor:
        return self[:] if self.shape else self[()]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._whole(), name)


class Hessian(Jacobian):
    pass


def _tensor_of(x: Any) -> Any:
    return x._whole() if isinstance(x, Jacobian) else x


def _as_for_tensors(operate: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda self, other: operate(self._whole(), _tensor_of(other))


for _name in "add sub mul truediv floordiv mod pow matmul eq ne lt le gt ge".split():
    setattr(Jacobian, f"__{_name}__", _as_for_tensors(getattr(operator, _name)))


def _table(kind: type[Jacobian], ys: Any, xs: Any, is_batched: bool) -> Any:
    if isinstance(ys, (list, tuple)):
        return tuple([_table(kind, y, xs, is_batched) for y in ys])
    if isinstance(xs, (list, tuple)):
        return tuple([kind(ys, x, is_batched) for x in xs])
    return kind(ys, xs, is_batched)


def _is_batched(batch_axis: int | None) -> bool:
    if batch_axis not in (None, 0):
        raise ValueError(f"batch_axis must be None or 0, not {batch_axis!r}")
    return batch_axis == 0


def jacobian(ys: Any, xs: Any, batch_axis: int | None = None) -> Any:
    return _table(Jacobian, ys, xs, _is_batched(batch_axis))


def hessian(ys: Tensor, xs: Any, batch_axis: int | None = None) -> Any:
    is_batched = _is_batched(batch_axis)
    if (ys[0] if is_batched else ys).size > 1:
        raise ValueError(f"hessian: shape {ys.shape} has more than one element for a sample")
    ys = _tensor.reshape(ys, [-1] if is_batched else [])
    return _table(Hessian, jacobian(ys, xs, batch_axis), xs, is_batched)
