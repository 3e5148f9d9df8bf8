"""What a pickle of a tensor names, at the path where Paddle has it."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Tensor
from paddle.tensor.creation import to_tensor


def _rebuild_tensor(data: Any, dtype: str, device: str, requires_grad: bool) -> Tensor:
    if dtype == "bfloat16" and str(data.dtype) == "uint16":  # its bits, in an array of the host's
        data = _tensor.reshape(_tensor.from_bytes(data.tobytes(), dtype), data.shape)
    return to_tensor(data, dtype, device, not requires_grad)
