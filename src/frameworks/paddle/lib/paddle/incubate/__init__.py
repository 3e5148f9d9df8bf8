"""What Paddle has not yet settled."""

from __future__ import annotations

from _publishing import on_demand

from paddle import geometric
from paddle._api import Any, Name, Tensor
from paddle.nn.functional import softmax

__getattr__ = on_demand(__name__, "autograd nn")


def graph_send_recv(
    x: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    pool_type: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    return geometric.send_u_recv(x, src_index, dst_index, pool_type, out_size)


def softmax_mask_fuse(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    return softmax(x + mask.detach())
