"""Devices. There is one, the CPU."""

from __future__ import annotations

import _sotto

from paddle._api import Any, Tensor, function, method, publish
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


@method
def get_device(input: Tensor | None = None) -> Any:
    """Of a tensor, the number of its GPU."""
    return -1 if isinstance(input, Tensor) else "cpu"


@function
def get_default_device() -> str:
    return "cpu"


@function
def set_default_device(device: object = None) -> None:
    require_cpu(device)


@function
def set_device(device: object) -> CPUPlace:
    require_cpu(device)
    return _CPU


def synchronize(device: object = None) -> None:
    """Every op has finished by the time it returns."""
    require_cpu(device)


@function
def disable_signal_handler() -> None:
    """Paddle's handlers print a native stack on a crash. Sotto has none."""


# The rest ask about accelerators.


def get_all_custom_device_type() -> list[str]:
    return []


get_all_device_type = get_available_device = get_all_custom_device_type
get_available_custom_device = get_all_custom_device_type


def device_count(dev_type: str | None = None) -> int:
    return 0


def is_available() -> bool:
    return False


@function
def get_cudnn_version() -> None:
    return None


@function
def get_cuda_rng_state() -> list[object]:
    return []


@function
def set_cuda_rng_state(state_list: list[object]) -> None:
    """There is a state for each GPU, so there is none to set."""
