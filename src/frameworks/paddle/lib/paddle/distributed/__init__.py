"""Paddle's distributed training, as it is with one process.

There Paddle makes no process group, so `init_parallel_env` only warns and a collective fails.
Programs ask `get_world_size` first.
"""

from __future__ import annotations

import os

import _sotto

from paddle._api import Any, Callable, Sequence
from paddle._lazy import on_demand

__getattr__ = on_demand(__name__, "parallel")

# A launcher has set this before the program starts, and a trace need not ask again.
_RANKS = int(os.environ.get("PADDLE_TRAINERS_NUM", "1"))


def get_world_size(group: object = None) -> int:
    if _RANKS != 1:
        raise _sotto.unsupported(f"paddle.distributed with {_RANKS} ranks")
    return 1


def get_rank(group: object = None) -> int:
    return get_world_size() - 1


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return False


class ParallelEnv:
    def __init__(self) -> None:
        self.rank = self.local_rank = get_rank()
        self.world_size = self.nranks = get_world_size()
        self.device_type = ""
        self.current_endpoint = os.environ.get("PADDLE_CURRENT_ENDPOINT", "")
        self.trainer_endpoints = os.environ.get("PADDLE_TRAINER_ENDPOINTS", "").split(",")


def warn_of_one_process(what: str) -> None:
    import warnings

    get_world_size()
    warnings.warn(f"{what} does nothing, as there is only one process", stacklevel=3)


def init_parallel_env(nccl_config: object = None) -> None:
    warn_of_one_process("init_parallel_env")


def get_group(id: int = 0) -> None:
    warn_of_one_process("get_group")


def spawn(
    func: Callable[..., Any], args: Sequence[Any] = (), nprocs: int = -1, **options: Any
) -> None:
    raise _sotto.unsupported("paddle.distributed.spawn (other processes)")


class ReduceOp:
    SUM, MAX, MIN, PROD, AVG = range(5)


def _collective(name: str) -> Callable[..., Any]:
    def fail(*args: Any, **kwargs: Any) -> Any:
        get_world_size()
        raise RuntimeError(f"{name}: the global group is not initialized, as there is one process")

    fail.__name__ = fail.__qualname__ = name
    return fail


for _name in """all_gather all_gather_object all_reduce alltoall barrier broadcast
    broadcast_object_list gather get_backend recv reduce reduce_scatter scatter send""".split():
    globals()[_name] = _collective(_name)
