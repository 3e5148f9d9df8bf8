"""The collectives. As in Paddle, they fill tensors that are given, unknown to autograd.

Each has ended by the time that it returns, whatever `sync_op` says.
"""

from __future__ import annotations

import _tensor
from _collectives import exchanged_objects, folded, gathered, meet, reduced, repeated
from _tensor import rank as own_rank

from paddle._api import Any, Sequence, Tensor, refuse
from paddle.base.libpaddle import task as Task
from paddle.distributed.communication.group import Group, chosen, warn
from paddle.tensor.manipulation import stack


class ReduceOp:
    SUM, MAX, MIN, PROD, AVG = range(5)


_REDUCTIONS = dict(enumerate(("sum", "max", "min", "product", "mean")))


_DONE = Task()


def _members(op: str, group: Group | None) -> list[int]:
    """None of them, if this rank is to do nothing."""
    group = chosen(op, group)
    if not group.is_member():
        warn(f"{op}: rank {own_rank} is not in group {group.name}")
    return group.ranks if group.is_member() else []


def _place(op: str, rank: int, ranks: list[int]) -> int:
    if rank not in ranks:
        raise ValueError(f"{op}: rank {rank} is not in the group")
    return ranks.index(rank)


def _reduction(op: str, code: int) -> str:
    if code not in _REDUCTIONS:
        raise ValueError(f"{op}: {code!r} is no ReduceOp")
    return _REDUCTIONS[code]


def _rows(op: str, given: Tensor | Sequence[Tensor], count: int) -> Tensor:
    """From a tensor for each rank, or from one whose first axis they share."""
    if not isinstance(given, Tensor):
        if len(given) != count:
            raise ValueError(f"{op}: there are {len(given)} tensors for {count} ranks")
        return stack([x.detach() for x in given])
    if not given.ndim or given.shape[0] % count:
        raise ValueError(f"{op}: {count} ranks cannot share shape {given.shape}")
    return _tensor.reshape(given.detach(), [count, given.shape[0] // count, *given.shape[1:]])


def _fill(op: str, target: Tensor, values: Tensor) -> Task:
    if target.dtype is not values.dtype or _tensor.count(target) != _tensor.count(values):
        kinds = f"{target.dtype}{target.shape} cannot take {values.dtype}{values.shape}"
        raise ValueError(f"{op}: a tensor of {kinds}")
    _tensor.overwrite(target, _tensor.reshape(values, target.shape))
    return _DONE


def _fill_each(op: str, targets: Tensor | list[Tensor], rows: Tensor) -> Task:
    """An empty list gets new tensors."""
    if isinstance(targets, Tensor):
        return _fill(op, targets, rows)
    if not targets:
        targets += [_tensor.cast(row) for row in rows]
        return _DONE
    if len(targets) != rows.shape[0]:
        raise ValueError(f"{op}: there are {len(targets)} tensors for {rows.shape[0]} ranks")
    for target, row in zip(targets, rows, strict=True):
        _fill(op, target, row)
    return _DONE


def all_gather(
    tensor_list: Tensor | list[Tensor],
    tensor: Tensor,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("all_gather", group)):
        return None
    return _fill_each("all_gather", tensor_list, gathered(tensor.detach(), "all_gather", ranks))


def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("gather", group)):
        return None
    _place("gather", dst, ranks)
    if dst == own_rank and gather_list is None:
        raise ValueError(f"gather: rank {dst} has no gather_list")
    rows = gathered(tensor.detach(), f"gather to rank {dst}", ranks)
    return (
        _DONE if gather_list is None or dst != own_rank else _fill_each("gather", gather_list, rows)
    )


def all_reduce(
    tensor: Tensor, op: int = ReduceOp.SUM, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("all_reduce", group)):
        return None
    how = _reduction("all_reduce", op)
    return _fill("all_reduce", tensor, reduced(tensor.detach(), how, f"all_reduce ({how})", ranks))


def reduce(
    tensor: Tensor,
    dst: int,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("reduce", group)):
        return None
    how = _reduction("reduce", op)
    _place("reduce", dst, ranks)
    rows = gathered(tensor.detach(), f"reduce ({how}) to rank {dst}", ranks)
    return _fill("reduce", tensor, folded(rows, how)) if dst == own_rank else _DONE


def broadcast(
    tensor: Tensor, src: int, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("broadcast", group)):
        return None
    place = _place("broadcast", src, ranks)
    rows = gathered(tensor.detach(), f"broadcast from rank {src}", ranks)
    return _fill("broadcast", tensor, rows[place])


def scatter(
    tensor: Tensor,
    tensor_list: Any = None,
    src: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("scatter", group)):
        return None
    place, rows = _place("scatter", src, ranks), repeated(tensor.detach(), len(ranks))
    if src == own_rank:
        given = _rows("scatter", () if tensor_list is None else tensor_list, len(ranks))
        rows = _tensor.reshape(given, rows.shape)
    return _fill(
        "scatter", tensor, _tensor.exchange(rows, f"scatter from rank {src}", ranks)[place]
    )


def reduce_scatter(
    tensor: Tensor,
    tensor_list: Any,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("reduce_scatter", group)):
        return None
    how, rows = _reduction("reduce_scatter", op), _rows("reduce_scatter", tensor_list, len(ranks))
    rows = _tensor.exchange(rows, f"reduce_scatter ({how})", ranks)
    return _fill("reduce_scatter", tensor, folded(rows, how))


def alltoall(
    out_tensor_list: Any, in_tensor_list: Any, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("alltoall", group)):
        return None
    rows = _tensor.exchange(_rows("alltoall", in_tensor_list, len(ranks)), "alltoall", ranks)
    return _fill_each("alltoall", out_tensor_list, rows)


def alltoall_single(
    out_tensor: Tensor,
    in_tensor: Tensor,
    in_split_sizes: Any = None,
    out_split_sizes: Any = None,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    refuse("alltoall_single", in_split_sizes=in_split_sizes, out_split_sizes=out_split_sizes)
    return alltoall(out_tensor, in_tensor, group)


def _pass_on(
    op: str, tensor: Tensor, src: int, dst: int, group: Group | None, waits: bool
) -> Task | None:
    refuse(f"paddle.distributed.{op}", sync_op=not waits)
    if not (ranks := _members(op, group)):
        return None
    if _place(op, src, ranks) == _place(op, dst, ranks):
        raise ValueError(f"{op}: rank {src} is at both ends")
    rows = gathered(tensor.detach(), f"a send from rank {src} to {dst}", sorted([src, dst]))
    return _DONE if src == own_rank else _fill(op, tensor, rows[int(src > dst)])


def send(
    tensor: Tensor, dst: int = 0, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    return _pass_on("send", tensor, own_rank, dst, group, sync_op)


def recv(
    tensor: Tensor, src: int = 0, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    return _pass_on("recv", tensor, src, own_rank, group, sync_op)


def barrier(group: Group | None = None) -> None:
    group = chosen("barrier", group)
    if group.is_member():
        meet("barrier", group.ranks)


def wait(tensor: Tensor, group: Group | None = None, use_calc_stream: bool = True) -> None:
    pass


def all_gather_object(object_list: list[Any], obj: Any, group: Group | None = None) -> None:
    if ranks := _members("all_gather_object", group):
        object_list += exchanged_objects([obj] * len(ranks), "all_gather_object", ranks)


def _from_source(op: str, objects: Any, src: int, ranks: list[int]) -> Any:
    place, given = _place(op, src, ranks), objects if src == own_rank else [None] * len(ranks)
    if len(given) != len(ranks):
        raise ValueError(f"{op}: there are {len(given)} objects for {len(ranks)} ranks")
    return exchanged_objects(given, f"{op} from rank {src}", ranks)[place]


def broadcast_object_list(object_list: list[Any], src: int, group: Group | None = None) -> None:
    if ranks := _members("broadcast_object_list", group):
        object_list[:] = _from_source(
            "broadcast_object_list", [object_list] * len(ranks), src, ranks
        )


def scatter_object_list(
    out_object_list: list[Any],
    in_object_list: list[Any] | None = None,
    src: int = 0,
    group: Group | None = None,
) -> None:
    if ranks := _members("scatter_object_list", group):
        out_object_list[:] = [_from_source("scatter_object_list", in_object_list or (), src, ranks)]
