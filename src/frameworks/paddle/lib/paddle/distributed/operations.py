"""The collectives. As in Paddle, they fill tensors that are given, unknown to autograd.

Each has ended by the time that it returns, whatever `sync_op` says.
"""

from __future__ import annotations

from _collectives import exchanged_objects, meet
from _tensor import rank as own_rank
from _training import exchanges

from paddle._api import Any, Tensor, refuse
from paddle.base.libpaddle import task as Task
from paddle.distributed.communication.group import Group, chosen, warn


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


def _reduction(op: str, code: int) -> str:
    if code not in _REDUCTIONS:
        raise ValueError(f"{op}: {code!r} is no ReduceOp")
    return _REDUCTIONS[code]


def all_gather(
    tensor_list: Tensor | list[Tensor],
    tensor: Tensor,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("all_gather", group)):
        return None
    exchanges.all_gather(ranks, tensor_list, tensor)
    return _DONE


def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("gather", group)):
        return None
    exchanges.gather(ranks, gather_list, tensor, dst)
    return _DONE


def all_reduce(
    tensor: Tensor, op: int = ReduceOp.SUM, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("all_reduce", group)):
        return None
    exchanges.all_reduce(ranks, tensor, _reduction("all_reduce", op))
    return _DONE


def reduce(
    tensor: Tensor,
    dst: int,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("reduce", group)):
        return None
    exchanges.reduce(ranks, tensor, _reduction("reduce", op), dst)
    return _DONE


def broadcast(
    tensor: Tensor, src: int, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("broadcast", group)):
        return None
    exchanges.broadcast(ranks, tensor, src)
    return _DONE


def scatter(
    tensor: Tensor,
    tensor_list: Any = None,
    src: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("scatter", group)):
        return None
    exchanges.scatter(ranks, tensor, tensor_list, src)
    return _DONE


def reduce_scatter(
    tensor: Tensor,
    tensor_list: Any,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    if not (ranks := _members("reduce_scatter", group)):
        return None
    exchanges.reduce_scatter(ranks, tensor, tensor_list, _reduction("reduce_scatter", op))
    return _DONE


def alltoall(
    out_tensor_list: Any, in_tensor_list: Any, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    if not (ranks := _members("alltoall", group)):
        return None
    exchanges.all_to_all("alltoall", ranks, out_tensor_list, in_tensor_list)
    return _DONE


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
    exchanges.pass_on(op, ranks, tensor, src, dst)
    return _DONE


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


def broadcast_object_list(object_list: list[Any], src: int, group: Group | None = None) -> None:
    if ranks := _members("broadcast_object_list", group):
        object_list[:] = exchanges.object_from(
            "broadcast_object_list", ranks, [object_list] * len(ranks), src
        )


def scatter_object_list(
    out_object_list: list[Any],
    in_object_list: list[Any] | None = None,
    src: int = 0,
    group: Group | None = None,
) -> None:
    if ranks := _members("scatter_object_list", group):
        out_object_list[:] = [
            exchanges.object_from("scatter_object_list", ranks, in_object_list or (), src)
        ]
