"""Which rank this is, and the groups that ranks form.

With one process Paddle makes no group, so `init_parallel_env` only warns and a collective fails.
"""

from __future__ import annotations

import os

import _sotto
from _tensor import rank as own_rank
from _tensor import rank_count

from paddle._api import Any, Sequence

# Paddle's launcher sets this before the program starts, and a trace need not ask again.
_LAUNCHED = int(os.environ.get("PADDLE_TRAINERS_NUM", "1"))
_FIRST_NEW_ID = 10

_groups: dict[int, Group] = {}
_next_id = _FIRST_NEW_ID


class Group:
    backend = "GLOO"  # as on Paddle's CPU build

    def __init__(self, id: int, ranks: list[int]) -> None:
        self.id, self.ranks, self.nranks = id, ranks, len(ranks)
        self.name = f"_default_pg{id or ''}"
        self.rank = ranks.index(own_rank) if own_rank in ranks and len(ranks) > 1 else -1
        self.world_size = len(ranks) if self.rank >= 0 else -1

    def is_member(self) -> bool:
        return self.rank >= 0

    def get_group_rank(self, rank: int) -> int:
        return self.ranks.index(rank) if self.is_member() else -1

    def get_global_rank(self, rank: int) -> int:
        return self.ranks[rank] if self.is_member() else -1

    def __repr__(self) -> str:
        counts = f"rank: {self.rank}, nranks: {self.nranks}, id: {self.id}"
        return f"{counts}, ranks: {', '.join(map(str, self.ranks))}; name: {self.name}"


def get_world_size(group: Group | None = None) -> int:
    if rank_count != _LAUNCHED:
        raise _sotto.unsupported(
            f"a job of {_LAUNCHED} ranks that neither --ranks nor mpirun began"
        )
    return rank_count if group is None else group.world_size


def get_rank(group: Group | None = None) -> int:
    get_world_size()
    return own_rank if group is None else group.rank


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return 0 in _groups


class ParallelEnv:
    device_id = dev_id = 0
    device_type, nrings = "", 1

    def __init__(self) -> None:
        self.rank = self.local_rank = get_rank()
        self.world_size = self.nranks = get_world_size()
        self.current_endpoint = os.environ.get("PADDLE_CURRENT_ENDPOINT", "")
        self.trainer_endpoints = os.environ.get("PADDLE_TRAINER_ENDPOINTS", "").split(",")


def warn(message: str) -> None:
    import warnings

    warnings.warn(message, stacklevel=3)


def init_parallel_env(nccl_config: object = None) -> Group | None:
    if get_world_size() == 1:
        warn("init_parallel_env does nothing, as there is only one process")
        return None
    return _groups.setdefault(0, Group(0, list(range(rank_count))))


def chosen(op: str, group: Group | None) -> Group:
    if group is None and not is_initialized():
        cause = "there is one process" if get_world_size() == 1 else "init_parallel_env comes first"
        raise RuntimeError(f"{op}: the global group is not initialized, as {cause}")
    return _groups[0] if group is None else group


def new_group(
    ranks: Sequence[int] | None = None,
    backend: str | None = None,
    timeout: Any = None,
    nccl_comm_init_option: int = 0,
    nccl_config: object = None,
) -> Group:
    global _next_id
    members = sorted(chosen("new_group", None).ranks if ranks is None else map(int, ranks))
    if len(members) > 1 and not set(members) <= set(chosen("new_group", None).ranks):
        raise ValueError(f"new_group: {members} are not all among the {rank_count} ranks")
    if len(set(members)) < len(members):
        raise ValueError(f"new_group: {members} has a rank twice")
    group = _groups[_next_id] = Group(_next_id, members)
    _next_id += 1
    return group


def get_group(id: int = 0) -> Group | None:
    if id not in _groups:
        warn(f"get_group: group {id} is not initialized")
    return _groups.get(id)


def destroy_process_group(group: Group | None = None) -> None:
    id = chosen("destroy_process_group", group).id
    if id:
        del _groups[id]
    else:
        _groups.clear()


def get_backend(group: Group | None = None) -> str:
    if not chosen("get_backend", group).is_member():
        raise RuntimeError(f"get_backend: rank {own_rank} is not in the group")
    return Group.backend
