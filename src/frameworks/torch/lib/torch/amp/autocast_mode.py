"""Automatic casts, which are never in force.

As in PyTorch, those for CUDA are switched off when there is no GPU. Those for the CPU would change
results, and are refused.
"""

from __future__ import annotations

import functools
import warnings

import _sotto

import torch
from torch._api import Any, DType, function

_DEVICES = "cpu cuda hpu ipu maia mps mtia privateuseone xla xpu".split()
_dtypes: dict[str, DType] = {}  # as `autocast` has set them for a while


def is_autocast_available(device_type: str) -> bool:
    return torch.device(device_type).type in _DEVICES


@function
def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return False


@function
def is_autocast_cache_enabled() -> bool:
    return True


@function
def get_autocast_dtype(device_type: str) -> DType:
    if not is_autocast_available(device_type):
        raise RuntimeError(f"there is no autocast for the device {device_type}")
    usual = torch.bfloat16 if device_type in ("cpu", "hpu", "maia", "xla") else torch.float16
    return _dtypes.get(device_type, usual)


function(lambda: False, "is_autocast_cpu_enabled")
function(lambda: get_autocast_dtype("cpu"), "get_autocast_cpu_dtype")
function(lambda: get_autocast_dtype("cuda"), "get_autocast_gpu_dtype")


@function
class autocast:
    def __init__(
        self,
        device_type: str,
        dtype: DType = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        if not isinstance(device_type, str):
            raise ValueError(f"autocast takes the name of a device, not {device_type!r}")
        usual = get_autocast_dtype(device_type)
        self.device, self.fast_dtype = device_type, usual if dtype is None else dtype
        is_possible = device_type != "cuda" and self.fast_dtype in (torch.bfloat16, torch.float16)
        if enabled and not is_possible:
            reason = "CUDA is not available" if device_type == "cuda" else f"it has no {dtype}"
            warnings.warn(f"autocast is disabled, since {reason}", stacklevel=2)
        self._enabled = enabled and is_possible

    def __enter__(self) -> autocast:
        if self._enabled and self.device == "cpu":
            raise _sotto.unsupported(f"torch.autocast to {self.fast_dtype} on the CPU")
        if self._enabled:
            raise _sotto.unsupported(f"torch.autocast on the device {self.device}")
        self._outer, _dtypes[self.device] = get_autocast_dtype(self.device), self.fast_dtype
        return self

    def __exit__(self, *exception: object) -> None:
        _dtypes[self.device] = self._outer

    def __call__(self, func: Any) -> Any:
        @functools.wraps(func)
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return func(*args, **kwargs)

        return call


def custom_fwd(fwd: Any = None, *, device_type: str, cast_inputs: DType = None) -> Any:
    """It would cast only where autocast is in force."""
    return (lambda fwd: fwd) if fwd is None else fwd


def custom_bwd(bwd: Any = None, *, device_type: str) -> Any:
    return custom_fwd(bwd, device_type=device_type)
