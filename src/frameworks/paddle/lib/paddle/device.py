"""Devices. There is one, the CPU."""

from __future__ import annotations

import _sotto

from paddle._api import Tensor, function, publish
from paddle.base.libpaddle import (
    CPUPlace,
    is_compiled_with_cinn,
    is_compiled_with_cuda,
    is_compiled_with_custom_device,
    is_compiled_with_distribute,
    is_compiled_with_ipu,
    is_compiled_with_rocm,
    is_compiled_with_xpu,
)

publish(
    CPUPlace=CPUPlace,
    is_compiled_with_cinn=is_compiled_with_cinn,
    is_compiled_with_cuda=is_compiled_with_cuda,
    is_compiled_with_custom_device=is_compiled_with_custom_device,
    is_compiled_with_distribute=is_compiled_with_distribute,
    is_compiled_with_ipu=is_compiled_with_ipu,
    is_compiled_with_rocm=is_compiled_with_rocm,
    is_compiled_with_xpu=is_compiled_with_xpu,
)

_CPU = Tensor.place = CPUPlace()


def require_cpu(place: object) -> None:
    if place is not None and place != "cpu" and not isinstance(place, CPUPlace):
        raise _sotto.unsupported(f"the device {place}")


@function
def get_device() -> str:
    return "cpu"


@function
def set_device(device: object) -> CPUPlace:
    require_cpu(device)
    return _CPU


def synchronize(device: object = None) -> None:
    """Every op has finished by the time it returns."""
    require_cpu(device)


def get_all_custom_device_type() -> list[str]:
    return []


@function
def disable_signal_handler() -> None:
    """Paddle's handlers print a native stack on a crash. Sotto has none."""
