"""Which rank this is, and the groups that ranks form."""

from __future__ import annotations

import os

import _sotto
from _tensor import rank as own_rank
from _tensor import rank_count

from torch._api import Any, refuse


class Backend:
    GLOO, MPI, NCCL, UCC, XCCL = "gloo", "mpi", "nccl", "ucc", "xccl"


class ProcessGroup:
    def __init__(self, ranks: list[int]) -> None:
        self._ranks = ranks

    def rank(self) -> int:
        return self._ranks.index(own_rank)

    def size(self) -> int:
        return len(self._ranks)

    def name(self) -> str:
        return "gloo"


class group:
    WORLD: Any = None
    NON_GROUP_MEMBER = -100  # what `new_group` gives a rank that is not in it


GroupMember = group


def members(chosen: Any) -> list[int]:
    """None of them, for a group that this rank is not in."""
    if chosen is None and group.WORLD is None:
        raise ValueError("there is no default process group: init_process_group comes first")
    return [] if isinstance(chosen, int) else (chosen or group.WORLD)._ranks


def is_initialized() -> bool:
    return group.WORLD is not None


def is_gloo_available() -> bool:
    return True


def is_nccl_available() -> bool:
    return False


is_mpi_available = is_nccl_available


def is_torchelastic_launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ


def _check_backend(backend: str | None) -> None:
    if backend is not None and backend.lower() != "gloo" and "cpu:gloo" not in backend.lower():
        raise _sotto.unsupported(f"the distributed backend {backend!r}")


def _from_launcher(name: str) -> int:
    if name not in os.environ:
        raise ValueError(f"init_process_group: {name} is not set; pass --ranks")
    return int(os.environ[name])


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: Any = None,
    world_size: int = -1,
    rank: int = -1,
    store: Any = None,
    group_name: str = "",
    pg_options: Any = None,
    device_id: Any = None,
) -> None:
    """The ranks have met before the program starts, so no address is needed."""
    if is_initialized():
        raise ValueError("the default process group is initialized already")
    _check_backend(backend)
    refuse("init_process_group", store=store is not None)
    rank = _from_launcher("RANK") if rank == -1 else rank
    world_size = _from_launcher("WORLD_SIZE") if world_size == -1 else world_size
    if (rank, world_size) != (own_rank, rank_count):
        raise _sotto.unsupported(
            f"rank {rank} of {world_size}, as neither --ranks nor mpirun began it,"
        )
    group.WORLD = ProcessGroup(list(range(rank_count)))


def new_group(
    ranks: Any = None,
    timeout: Any = None,
    backend: str | None = None,
    pg_options: Any = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,
    device_id: Any = None,
    sort_ranks: bool = True,
) -> Any:
    _check_backend(backend)
    everyone = members(None)
    chosen = everyone if ranks is None else sorted(ranks)
    refuse("new_group", sort_ranks=not sort_ranks and chosen != list(ranks or chosen))
    if len(set(chosen) & set(everyone)) != len(chosen):
        raise ValueError(f"new_group: {chosen} are not distinct ranks among {rank_count}")
    return ProcessGroup(chosen) if own_rank in chosen else group.NON_GROUP_MEMBER


def destroy_process_group(group: Any = None) -> None:
    members(group)
    if group is None or group is GroupMember.WORLD:
        GroupMember.WORLD = None


def get_rank(group: Any = None) -> int:
    return ranks.index(own_rank) if (ranks := members(group)) else -1


def get_world_size(group: Any = None) -> int:
    return len(members(group)) or -1


def get_backend(group: Any = None) -> str:
    if not members(group):
        raise ValueError(f"get_backend: rank {own_rank} is not in the group")
    return "gloo"


def get_process_group_ranks(group: Any) -> list[int]:
    return list(members(group))


def get_group_rank(group: Any, global_rank: int) -> int:
    if global_rank not in members(group):
        raise ValueError(f"rank {global_rank} is not in the group")
    return members(group).index(global_rank)


def get_global_rank(group: Any, group_rank: int) -> int:
    if not 0 <= group_rank < len(members(group)):
        raise ValueError(f"the group has no member {group_rank}")
    return members(group)[group_rank]
