"""The collectives. Each has ended by the time that it returns, whatever `async_op` says."""

from __future__ import annotations

import warnings

import _sotto
from _collectives import exchanged_objects, meet
from _tensor import rank as own_rank
from _training import exchanges

from torch._api import Any, Tensor
from torch.distributed.distributed_c10d import get_global_rank, members


class ReduceOp:
    SUM, PRODUCT, MIN, MAX, AVG = "sum", "product", "min", "max", "mean"
    BAND, BOR, BXOR = "and", "or", "xor"


class Work:
    def wait(self, timeout: Any = None) -> bool:
        return True

    def is_completed(self) -> bool:
        return True


def _members(group: Any) -> list[int]:
    if not (ranks := members(group)):
        warnings.warn(f"rank {own_rank} takes no part, as it is not in the group", stacklevel=4)
    return ranks


def _run(exchange: Any, group: Any, async_op: bool, *operands: Any) -> Work | None:
    if ranks := _members(group):
        exchange(ranks, *operands)
    return Work() if async_op and ranks else None


def _end(group: Any, rank: int | None, place: int | None, default: int | None = None) -> Any:
    """A rank, which may be given by its place in the group."""
    if rank is not None and place is not None:
        raise ValueError("a rank is given both in the world and in the group")
    if rank is None and place is None and default is None:
        raise ValueError("the rank to send from or to is not given")
    if place is not None and members(group):
        return get_global_rank(group, place)
    return default if rank is None else rank


def _slots(tensors: Any) -> Any:
    if not isinstance(tensors, list) or not tensors:
        raise ValueError("expected a list with a tensor for each rank")
    return tensors


def all_reduce(
    tensor: Tensor, op: str = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Any:
    return _run(exchanges.all_reduce, group, async_op, tensor, op)


def reduce(
    tensor: Tensor,
    dst: int | None = None,
    op: str = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Any:
    return _run(exchanges.reduce, group, async_op, tensor, op, _end(group, dst, group_dst))


def broadcast(
    tensor: Tensor,
    src: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Any:
    return _run(exchanges.broadcast, group, async_op, tensor, _end(group, src, group_src))


def all_gather(tensor_list: Any, tensor: Tensor, group: Any = None, async_op: bool = False) -> Any:
    return _run(exchanges.all_gather, group, async_op, _slots(tensor_list), tensor)


def all_gather_single(
    output_tensor: Tensor, input_tensor: Tensor, group: Any = None, async_op: bool = False
) -> Any:
    return _run(exchanges.all_gather, group, async_op, output_tensor, input_tensor)


def gather(
    tensor: Tensor,
    gather_list: Any = None,
    dst: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_dst: int | None = None,
) -> Any:
    dst = _end(group, dst, group_dst, 0)
    return _run(exchanges.gather, group, async_op, gather_list or None, tensor, dst)


def scatter(
    tensor: Tensor,
    scatter_list: Any = None,
    src: int | None = None,
    group: Any = None,
    async_op: bool = False,
    group_src: int | None = None,
) -> Any:
    src = _end(group, src, group_src, 0)
    return _run(exchanges.scatter, group, async_op, tensor, scatter_list, src)


def reduce_scatter(
    output: Tensor,
    input_list: Any,
    op: str = ReduceOp.SUM,
    group: Any = None,
    async_op: bool = False,
) -> Any:
    return _run(exchanges.reduce_scatter, group, async_op, output, input_list, op)


def reduce_scatter_single(
    output: Tensor, input: Tensor, op: str = ReduceOp.SUM, group: Any = None, async_op: bool = False
) -> Any:
    return reduce_scatter(output, input, op, group, async_op)


all_gather_into_tensor, reduce_scatter_tensor = all_gather_single, reduce_scatter_single


def _all_to_all(ranks: list[int], targets: Any, given: Any) -> None:
    exchanges.all_to_all("all_to_all", ranks, targets, given)


def all_to_all(
    output_tensor_list: Any, input_tensor_list: Any, group: Any = None, async_op: bool = False
) -> Any:
    return _run(_all_to_all, group, async_op, _slots(output_tensor_list), input_tensor_list)


def all_to_all_single(
    output: Tensor,
    input: Tensor,
    output_split_sizes: Any = None,
    input_split_sizes: Any = None,
    group: Any = None,
    async_op: bool = False,
) -> Any:
    if len({*(output_split_sizes or ()), *(input_split_sizes or ())}) > 1:
        raise _sotto.unsupported("all_to_all_single in unequal parts")
    return _run(_all_to_all, group, async_op, output, input)


def send(
    tensor: Tensor,
    dst: int | None = None,
    group: Any = None,
    tag: int = 0,
    group_dst: int | None = None,
) -> None:
    if ranks := _members(group):
        dst = _end(group, dst, group_dst)
        exchanges.pass_on("send", ranks, tensor, own_rank, dst, f" (tag {tag})")


def recv(
    tensor: Tensor,
    src: int | None = None,
    group: Any = None,
    tag: int = 0,
    group_src: int | None = None,
) -> int:
    if not (ranks := _members(group)):
        return -1
    if src is None and group_src is None and len(ranks) > 2:
        raise _sotto.unsupported("torch.distributed.recv from any rank")
    source = _end(group, src, group_src, sum(ranks) - own_rank)
    exchanges.pass_on("recv", ranks, tensor, source, own_rank, f" (tag {tag})")
    return source


def barrier(
    group: Any = None, async_op: bool = False, device_ids: Any = None, timeout: Any = None
) -> Any:
    return _run(lambda ranks: meet("barrier", ranks), group, async_op)


def monitored_barrier(group: Any = None, timeout: Any = None, wait_all_ranks: bool = False) -> None:
    barrier(group)


def _put(slots: list[Any], objects: list[Any]) -> None:
    for place, each in enumerate(objects):
        slots[place] = each


def all_gather_object(object_list: list[Any], obj: Any, group: Any = None) -> None:
    if ranks := _members(group):
        _put(object_list, exchanged_objects([obj] * len(ranks), "all_gather_object", ranks))


def gather_object(
    obj: Any,
    object_gather_list: Any = None,
    dst: int | None = None,
    group: Any = None,
    group_dst: int | None = None,
) -> None:
    if ranks := _members(group):
        dst = _end(group, dst, group_dst, 0)
        if (dst == own_rank) != bool(object_gather_list):
            raise ValueError(f"gather_object: rank {dst}, and no other, must give a list")
        offered = [obj if rank == dst else None for rank in ranks]
        objects = exchanged_objects(offered, f"gather_object to rank {dst}", ranks)
        _put(object_gather_list, objects if dst == own_rank else [])


def broadcast_object_list(
    object_list: list[Any],
    src: int | None = None,
    group: Any = None,
    device: Any = None,
    group_src: int | None = None,
) -> None:
    if ranks := _members(group):
        src, offered = _end(group, src, group_src, 0), [object_list] * len(ranks)
        objects = exchanges.object_from("broadcast_object_list", ranks, offered, src)
        _put(object_list, [] if src == own_rank else objects)


def scatter_object_list(
    scatter_object_output_list: list[Any],
    scatter_object_input_list: Any = None,
    src: int | None = None,
    group: Any = None,
    group_src: int | None = None,
) -> None:
    if ranks := _members(group):
        src, offered = _end(group, src, group_src, 0), scatter_object_input_list or ()
        own = exchanges.object_from("scatter_object_list", ranks, offered, src)
        scatter_object_output_list[0] = own
