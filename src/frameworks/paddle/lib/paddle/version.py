"""The release of Paddle that Sotto follows: its build for the CPU."""

from __future__ import annotations

from paddle import __version__

full_version = __version__
major, minor, patch = full_version.split(".")
rc = "0"
commit = "7688495538f4d6c1893f084dd238a402e8f68ab6"
is_tagged = True
cuda_version = cudnn_version = "False"


def _absent() -> str:
    return "False"


cinn = cuda = cudnn = xpu = _absent
