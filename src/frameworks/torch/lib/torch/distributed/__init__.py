"""Programs of several ranks. docs/ranks.md tells how they are run."""

import _publishing

_publishing.at_once(
    __name__,
    distributed_c10d="""Backend GroupMember ProcessGroup destroy_process_group get_backend
    get_global_rank get_group_rank get_process_group_ranks get_rank get_world_size group
    init_process_group is_gloo_available is_initialized is_mpi_available is_nccl_available
    is_torchelastic_launched new_group""",
)
__getattr__ = _publishing.on_demand(
    __name__,
    operations="""ReduceOp Work all_gather all_gather_into_tensor all_gather_object
    all_gather_single all_reduce all_to_all all_to_all_single barrier broadcast
    broadcast_object_list gather gather_object monitored_barrier recv reduce reduce_scatter
    reduce_scatter_single reduce_scatter_tensor scatter scatter_object_list send""",
)


def is_available() -> bool:
    return True
