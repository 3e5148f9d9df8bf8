"""The collectives as programs call them: each fills tensors that are given, unknown to autograd.

`ranks` are the members of a group, of which this rank is one. `src` and `dst` are among them.
"""

from __future__ import annotations

import _tensor
from _collectives import exchanged_objects, folded, gathered, reduced, repeated
from _composites import Any, Tensor
from _tensor import rank as own_rank


def _place(op: str, rank: int, ranks: list[int]) -> int:
    if rank not in ranks:
        raise ValueError(f"{op}: rank {rank} is not in the group")
    return ranks.index(rank)


def _rows(op: str, given: Any, count: int) -> Tensor:
    """From a tensor for each rank, or from one whose first axis they share."""
    if not isinstance(given, Tensor):
        if len(given) != count:
            raise ValueError(f"{op}: there are {len(given)} tensors for {count} ranks")
        return _tensor.concat([x.detach()[None] for x in given], 0)
    if not given.ndim or given.shape[0] % count:
        raise ValueError(f"{op}: {count} ranks cannot share shape {given.shape}")
    return _tensor.reshape(given.detach(), [count, given.shape[0] // count, *given.shape[1:]])


def _fill(op: str, target: Tensor, values: Tensor) -> None:
    if target.dtype is not values.dtype or _tensor.count(target) != _tensor.count(values):
        kinds = f"{target.dtype}{target.shape} cannot take {values.dtype}{values.shape}"
        raise ValueError(f"{op}: a tensor of {kinds}")
    _tensor.overwrite(target, _tensor.reshape(values, target.shape))


def _fill_each(op: str, targets: Any, rows: Tensor) -> None:
    """An empty list gets new tensors."""
    if isinstance(targets, Tensor):
        _fill(op, targets, rows)
    elif not targets:
        targets += [_tensor.cast(row) for row in rows]
    elif len(targets) != rows.shape[0]:
        raise ValueError(f"{op}: there are {len(targets)} tensors for {rows.shape[0]} ranks")
    else:
        for target, row in zip(targets, rows, strict=True):
            _fill(op, target, row)


def all_gather(ranks: list[int], targets: Any, x: Tensor) -> None:
    _fill_each("all_gather", targets, gathered(x.detach(), "all_gather", ranks))


def gather(ranks: list[int], targets: Any, x: Tensor, dst: int) -> None:
    _place("gather", dst, ranks)
    if dst == own_rank and targets is None:
        raise ValueError(f"gather: rank {dst} has no gather_list")
    rows = gathered(x.detach(), f"gather to rank {dst}", ranks)
    if dst == own_rank:
        _fill_each("gather", targets, rows)


def all_reduce(ranks: list[int], x: Tensor, how: str) -> None:
    _fill("all_reduce", x, reduced(x.detach(), how, f"all_reduce ({how})", ranks))


def reduce(ranks: list[int], x: Tensor, how: str, dst: int) -> None:
    _place("reduce", dst, ranks)
    rows = gathered(x.detach(), f"reduce ({how}) to rank {dst}", ranks)
    if dst == own_rank:
        _fill("reduce", x, folded(rows, how))


def broadcast(ranks: list[int], x: Tensor, src: int) -> None:
    place = _place("broadcast", src, ranks)
    _fill("broadcast", x, gathered(x.detach(), f"broadcast from rank {src}", ranks)[place])


def scatter(ranks: list[int], target: Tensor, given: Any, src: int) -> None:
    place, rows = _place("scatter", src, ranks), repeated(target.detach(), len(ranks))
    if src == own_rank:
        given = _rows("scatter", () if given is None else given, len(ranks))
        rows = _tensor.reshape(given, rows.shape)
    _fill("scatter", target, _tensor.exchange(rows, f"scatter from rank {src}", ranks)[place])


def reduce_scatter(ranks: list[int], target: Tensor, given: Any, how: str) -> None:
    rows = _rows("reduce_scatter", given, len(ranks))
    rows = _tensor.exchange(rows, f"reduce_scatter ({how})", ranks)
    _fill("reduce_scatter", target, folded(rows, how))


def all_to_all(op: str, ranks: list[int], targets: Any, given: Any) -> None:
    _fill_each(op, targets, _tensor.exchange(_rows(op, given, len(ranks)), op, ranks))


def pass_on(op: str, ranks: list[int], x: Tensor, src: int, dst: int, label: str = "") -> None:
    """Both ends call this, and must give the same `label`."""
    if _place(op, src, ranks) == _place(op, dst, ranks):
        raise ValueError(f"{op}: rank {src} is at both ends")
    rows = gathered(x.detach(), f"a send from rank {src} to {dst}{label}", sorted([src, dst]))
    if src != own_rank:
        _fill(op, x, rows[int(src > dst)])


def object_from(op: str, ranks: list[int], objects: Any, src: int) -> Any:
    """The one for this rank, of the `objects` that `src` has."""
    place, given = _place(op, src, ranks), objects if src == own_rank else [None] * len(ranks)
    if len(given) != len(ranks):
        raise ValueError(f"{op}: there are {len(given)} objects for {len(ranks)} ranks")
    return exchanged_objects(given, f"{op} from rank {src}", ranks)[place]
