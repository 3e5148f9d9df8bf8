"""Programs of several ranks. docs/ranks.md tells how they are run."""

from __future__ import annotations

import _sotto
from _publishing import on_demand

from paddle._api import Any, Callable, Sequence
from paddle.distributed.communication.group import (  # noqa: F401
    ParallelEnv,
    destroy_process_group,
    get_backend,
    get_group,
    get_rank,
    get_world_size,
    init_parallel_env,
    is_available,
    is_initialized,
    new_group,
)

__getattr__ = on_demand(
    __name__,
    "fleet parallel",
    operations="""ReduceOp all_gather all_gather_object all_reduce alltoall alltoall_single barrier
    broadcast broadcast_object_list gather recv reduce reduce_scatter scatter scatter_object_list
    send wait""",
)


def spawn(
    func: Callable[..., Any], args: Sequence[Any] = (), nprocs: int = -1, **options: Any
) -> None:
    raise _sotto.unsupported("paddle.distributed.spawn (call the function, and pass --ranks)")
