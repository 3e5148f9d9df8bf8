"""Paddle's API, as a thin layer over the primitives of `_tensor`.

Each family of functions has a file in `paddle.tensor`, and publishes its own names here.
"""

import paddle.tensor  # noqa: F401
from paddle import autograd, base, device, framework, nn  # noqa: F401

__version__ = "3.3.1"

# Importing inside a trace is a graph break, so only what is never first needed there belongs here.
_LOADED_ON_DEMAND = ("amp", "optimizer", "regularizer", "jit", "static", "vision")


def __getattr__(name: str) -> object:
    if name in _LOADED_ON_DEMAND:
        __import__(f"paddle.{name}")
        return globals()[name]
    raise AttributeError(f"module 'paddle' has no attribute '{name}'")
