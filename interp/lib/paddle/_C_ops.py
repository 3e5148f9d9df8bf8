"""The kernels that programs call by their internal names."""

from __future__ import annotations

import _tensor

from paddle._api import Tensor
from paddle.framework import converted, widened


def squared_l2_norm(x: Tensor) -> Tensor:
    wide = widened(x)
    return converted(_tensor.reshape(_tensor.sum(wide * wide), 1), x.dtype)
