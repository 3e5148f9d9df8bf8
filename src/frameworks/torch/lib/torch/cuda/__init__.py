"""There is no GPU. What PyTorch allows without one works, and the rest names the device."""

from __future__ import annotations

import _publishing

from torch._api import Any, named
from torch._families.older import tensor_types
from torch._settings import require_cpu


def _answering(names: str, answer: Any) -> None:
    for name in names.split():
        globals()[name] = named(name, lambda *args, **kwargs: answer())


_answering("is_available is_bf16_supported is_initialized is_tf32_supported", bool)
_answering("is_current_stream_capturing", bool)
_answering("device_count max_memory_allocated max_memory_reserved", int)
_answering("memory_allocated memory_reserved", int)
_answering("get_arch_list get_rng_state_all", list)
_answering("memory_stats", dict)
_answering("empty_cache manual_seed manual_seed_all seed seed_all set_rng_state_all", lambda: None)
_answering(
    """current_device current_stream default_stream get_device_capability get_device_name
    get_device_properties get_rng_state init mem_get_info reset_peak_memory_stats synchronize""",
    lambda: require_cpu("cuda"),
)
globals().update(tensor_types(__name__))


def set_device(device: Any) -> None:
    """A negative number chooses none."""
    if not isinstance(device, int) or device >= 0:
        require_cpu("cuda")


class device:
    def __init__(self, device: Any) -> None:
        self.idx = -1 if device is None else device

    def __enter__(self) -> None:
        set_device(self.idx)

    def __exit__(self, *exception: object) -> None:
        pass


class OutOfMemoryError(RuntimeError):
    __module__ = "torch"


__getattr__ = _publishing.on_demand(__name__, "amp")
