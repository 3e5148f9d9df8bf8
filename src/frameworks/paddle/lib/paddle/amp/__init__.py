"""Automatic mixed precision, as it is on Paddle's CPU: always off.

There, whatever the level, dtype and lists, `auto_cast` casts nothing, `decorate` leaves parameters
as they are, and a `GradScaler` is disabled.
"""

from __future__ import annotations

from _publishing import on_demand

from paddle._api import Any, publish
from paddle.amp.auto_cast import auto_cast as auto_cast
from paddle.amp.auto_cast import autocast as autocast
from paddle.amp.auto_cast import decorate as decorate
from paddle.amp.grad_scaler import AmpScaler as AmpScaler
from paddle.amp.grad_scaler import GradScaler as GradScaler
from paddle.device import require_cpu

__getattr__ = on_demand(__name__, "debugging")
amp_guard, amp_decorate = auto_cast, decorate


def is_float16_supported(device: Any = None) -> bool:
    require_cpu(device)
    return False


def is_bfloat16_supported(device: Any = None) -> bool:
    require_cpu(device)
    return True


def is_autocast_enabled(device_type: Any = None) -> bool:
    return False


def get_autocast_dtype(device_type: Any = None) -> str:
    return "float16"


get_autocast_cpu_dtype = get_autocast_gpu_dtype = get_autocast_dtype
publish(autocast=autocast, is_autocast_enabled=is_autocast_enabled)
publish(
    **dict.fromkeys(
        ("get_autocast_dtype", "get_autocast_cpu_dtype", "get_autocast_gpu_dtype"),
        get_autocast_dtype,
    )
)
