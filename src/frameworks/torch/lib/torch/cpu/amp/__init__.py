"""The older name of `torch.amp.autocast`."""

from __future__ import annotations

import torch
from torch._api import DType
from torch.amp import autocast_mode


class autocast(autocast_mode.autocast):
    def __init__(
        self, enabled: bool = True, dtype: DType = torch.bfloat16, cache_enabled: bool = True
    ) -> None:
        super().__init__("cpu", dtype, enabled, cache_enabled)
