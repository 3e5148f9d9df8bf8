"""What Paddle's native library says of its build. Sotto has none of its optional parts."""

from __future__ import annotations


class CPUPlace:
    def __repr__(self) -> str:
        return "Place(cpu)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CPUPlace)

    def __hash__(self) -> int:
        return 0

    def is_cpu_place(self) -> bool:
        return True

    def is_gpu_place(self) -> bool:
        return False


class task:
    """A collective, which has always ended."""

    def wait(self, timeout: object = None) -> bool:
        return True

    def is_completed(self) -> bool:
        return True

    def synchronize(self) -> None:
        pass


def _absent() -> bool:
    return False


def is_compiled_with_custom_device(device_type: str) -> bool:
    return False


is_compiled_with_avx = _absent
is_compiled_with_brpc = _absent
is_compiled_with_cinn = _absent
is_compiled_with_cuda = _absent
is_compiled_with_cudnn_frontend = _absent
is_compiled_with_deepep = _absent
is_compiled_with_dist = _absent
is_compiled_with_distribute = _absent
is_compiled_with_flagcx = _absent
is_compiled_with_ipu = _absent
is_compiled_with_mkldnn = _absent
is_compiled_with_mpi = _absent
is_compiled_with_mpi_aware = _absent
is_compiled_with_nccl = _absent
is_compiled_with_onednn = _absent
is_compiled_with_rocm = _absent
is_compiled_with_xpu = _absent
