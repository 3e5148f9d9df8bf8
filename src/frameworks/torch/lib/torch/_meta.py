"""The meta device, whose tensors have shapes and no elements.

Until this is imported, `device` is one constant for all tensors, which costs a trace nothing.
"""

from __future__ import annotations

import _tensor
import _torch

from torch._api import Tensor
from torch._settings import CPU, device

META = device("meta")


def emptied(x: Tensor) -> Tensor:
    if x.is_meta:
        return x
    if x.dtype.is_complex:
        from _complex import from_pairs, pairs_of

        return from_pairs(emptied(pairs_of(x)))
    return _tensor.found_in(_torch.placeholder(x), x)


Tensor.is_meta = property(_torch.is_placeholder)
Tensor.is_cpu = property(lambda self: not self.is_meta)
Tensor.device = property(lambda self: META if self.is_meta else CPU)
