"""The mode of automatic casts, whose rules are in `torch._casts`.

As in PyTorch, those for CUDA are switched off when there is no GPU.
"""

from __future__ import annotations

import functools
import warnings

import _sotto
from _torch import autocast_dtype

import torch
from torch._api import Any, DType, function
from torch._casts import cast, is_casting

# The dtype of each device, whether or not it is in force.
_dtypes = dict.fromkeys("cuda ipu mps mtia privateuseone xpu".split(), torch.float16)
_dtypes |= dict.fromkeys("cpu hpu maia xla".split(), torch.bfloat16)
_would_cache = True  # No cast is kept, whatever this says.


def is_autocast_available(device_type: str) -> bool:
    return torch.device(device_type).type in _dtypes


@function
def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return device_type == "cpu" and is_casting()


@function
def is_autocast_cache_enabled() -> bool:
    return _would_cache


@function
def get_autocast_dtype(device_type: str) -> DType:
    if not is_autocast_available(device_type):
        raise RuntimeError(f"there is no autocast for the device {device_type}")
    return _dtypes[torch.device(device_type).type]


function(lambda: is_autocast_enabled("cpu"), "is_autocast_cpu_enabled")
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
        self._cache_enabled = _would_cache if cache_enabled is None else cache_enabled

    def __enter__(self) -> autocast:
        if self._enabled and self.device != "cpu":
            raise _sotto.unsupported(f"torch.autocast on the device {self.device}")
        self._outer = (
            get_autocast_dtype(self.device),
            is_autocast_enabled(self.device),
            _would_cache,
        )
        self._set(self.fast_dtype, self._enabled, self._cache_enabled)
        return self

    def __exit__(self, *exception: object) -> None:
        self._set(*self._outer)

    def _set(self, dtype: DType, is_on: bool, caches: bool) -> None:
        global _would_cache
        _dtypes[self.device], _would_cache = dtype, caches
        if self.device == "cpu":
            autocast_dtype.cell_contents = dtype if is_on else None

    def __call__(self, func: Any) -> Any:
        @functools.wraps(func)
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return func(*args, **kwargs)

        return call


def custom_fwd(fwd: Any = None, *, device_type: str, cast_inputs: DType = None) -> Any:
    if fwd is None:
        return functools.partial(custom_fwd, device_type=device_type, cast_inputs=cast_inputs)

    @functools.wraps(fwd)
    def forward(*args: Any, **kwargs: Any) -> Any:
        is_on = is_autocast_enabled(device_type)
        args[0]._dtype = get_autocast_dtype(device_type)
        args[0]._fwd_used_autocast = is_on and cast_inputs is None
        if cast_inputs is None or not is_on:
            return fwd(*args, **kwargs)
        with autocast(device_type, enabled=False):
            return fwd(*cast(args, cast_inputs), **cast(kwargs, cast_inputs))

    return forward


def custom_bwd(bwd: Any = None, *, device_type: str) -> Any:
    if bwd is None:
        return functools.partial(custom_bwd, device_type=device_type)

    @functools.wraps(bwd)
    def backward(*args: Any, **kwargs: Any) -> Any:
        with autocast(device_type, args[0]._dtype, args[0]._fwd_used_autocast):
            return bwd(*args, **kwargs)

    return backward
