"""A small NumPy 2, on the tensors of `_tensor`. Tracing it needs nothing that Paddle does not.

Each family of functions has a file, and publishes its own names here.
"""

import math

from numpy import (  # noqa: F401
    _api,
    _creation,
    _files,
    _indices,
    _manipulation,
    _printing,
    _products,
    _reductions,
    _searching,
    _statistics,
    _ufuncs,
)
from numpy._array import _from_tensor  # noqa: F401

__version__ = "2.4.0"

e, inf, nan, pi = math.e, math.inf, math.nan, math.pi
newaxis = None

if hasattr(_api.Tensor, "__array_wrap__"):
    __import__("numpy._delegated")


def __getattr__(name: str) -> _api.Any:
    """A trace that needs one of these loads it and starts again, which is no break."""
    if name in ("linalg", "random", "testing"):
        __import__(f"numpy.{name}")
        return globals()[name]
    if name == "memmap":
        return __import__("numpy._mapped", fromlist=[name]).memmap
    raise AttributeError(f"module 'numpy' has no attribute '{name}'")
