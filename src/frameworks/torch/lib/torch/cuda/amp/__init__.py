"""The older names of `torch.amp`."""

from __future__ import annotations

from functools import partial

import torch
from torch._api import Any, DType
from torch.amp import autocast_mode, grad_scaler


class autocast(autocast_mode.autocast):
    def __init__(
        self, enabled: bool = True, dtype: DType = torch.float16, cache_enabled: bool = True
    ) -> None:
        super().__init__("cuda", dtype, enabled, cache_enabled)


class GradScaler(grad_scaler.GradScaler):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cuda", *args, **kwargs)


custom_fwd = partial(autocast_mode.custom_fwd, device_type="cuda")
custom_bwd = partial(autocast_mode.custom_bwd, device_type="cuda")
