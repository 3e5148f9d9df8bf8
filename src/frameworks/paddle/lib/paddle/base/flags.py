"""Paddle's global flags. One that would change a result is refused, unless at its default."""

from __future__ import annotations

import _sotto

from paddle._api import Any, function

# These tune memory, threads, logs, other devices and static graphs, or choose among kernels that
# differ only in rounding. The values are the defaults.
_IDLE = {
    "allocator_strategy": "auto_growth",
    "auto_growth_chunk_size_in_mb": 0,
    "benchmark": False,
    "call_stack_level": 1,
    "check_nan_inf_level": 0,
    "conv_workspace_size_limit": 512,
    "cudnn_batchnorm_spatial_persistent": False,
    "cudnn_deterministic": False,
    "cudnn_exhaustive_search": False,
    "dataloader_use_file_descriptor": False,
    "eager_delete_scope": True,
    "eager_delete_tensor_gb": 0.0,
    "embedding_deterministic": 0,
    "enable_cublas_tensor_op_math": False,
    "enable_pir_api": True,
    "enable_pir_in_executor": True,
    "fast_eager_deletion_mode": True,
    "fraction_of_cpu_memory_to_use": 1.0,
    "fraction_of_cuda_pinned_memory_to_use": 0.5,
    "fraction_of_gpu_memory_to_use": 0.9200000166893005,
    "fuse_parameter_groups_size": 1,
    "fuse_parameter_memory_size": -1.0,
    "gemm_use_half_precision_compute_type": False,
    "gpu_memory_limit_mb": 0,
    "initial_cpu_memory_in_mb": 500,
    "initial_gpu_memory_in_mb": 0,
    "inner_op_parallelism": 0,
    "log_memory_stats": False,
    "max_inplace_grad_add": 0,
    "memory_fraction_of_eager_deletion": 1.0,
    "paddle_num_threads": 1,
    "print_ir": False,
    "reallocate_gpu_memory_in_mb": 0,
    "selected_gpus": "",
    "sort_sum_gradient": False,
    "use_autotune": False,
    "use_cuda_managed_memory": False,
    "use_mkldnn": False,
    "use_onednn": False,
    "use_pinned_memory": True,
    "use_shm_cache": False,
    "use_stream_safe_cuda_allocator": True,
    "use_system_allocator": False,
}

# Sotto behaves as Paddle does with these values, and with no others. These are all the flags that
# decide more than rounding in a dynamic program on the CPU.
_FIXED = {
    "alloc_fill_value": -1,
    "check_nan_inf": False,
    "disable_dyshape_in_train": False,
    "enable_auto_parallel_align_mode": False,
    "enable_unique_name": False,
    "force_stride_compute_contig_out": False,
    "init_allocated_mem": False,
    "reader_queue_speed_test_mode": False,
    "set_to_1d": False,
    "share_tensor_for_grad_tensor_holder": False,
    "tensor_operants_mode": "eager",
    "use_accuracy_compatible_kernel": False,
    "use_stride_compute_kernel": True,
    "use_stride_kernel": True,
}

_values: dict[str, Any] = {f"FLAGS_{name}": value for name, value in (_IDLE | _FIXED).items()}


def _value_of(name: str) -> Any:
    if not name.startswith("FLAGS_"):
        raise ValueError(f"there is no flag {name}")
    if name not in _values:
        raise _sotto.unsupported(f"the flag {name}")
    return _values[name]


@function
def get_flags(flags: Any) -> dict[str, Any]:
    if not isinstance(flags, (str, list, tuple)):
        raise TypeError(f"get_flags: expected a name or a list, not {type(flags).__name__}")
    return {name: _value_of(name) for name in ([flags] if isinstance(flags, str) else flags)}


@function
def set_flags(flags: dict[str, Any]) -> None:
    if not isinstance(flags, dict):
        raise TypeError(f"set_flags: expected a dict, not {type(flags).__name__}")
    for name, value in flags.items():
        kind = type(_value_of(name))
        if isinstance(value, str) != (kind is str):
            raise RuntimeError(f"set_flags: {name} takes a {kind.__name__}, not {value!r}")
        if name.removeprefix("FLAGS_") in _FIXED and kind(value) != _values[name]:
            raise _sotto.unsupported(f"the flag {name} set to {value!r}")
        _values[name] = kind(value)


def read_environment(variables: dict[str, str]) -> None:
    for name, text in variables.items():
        if name in _values and text:
            kind = type(_values[name])
            is_true = text.lower() in ("1", "t", "true", "y", "yes")
            set_flags({name: is_true if kind is bool else kind(text)})
