"""A small NumPy 2, on the tensors of `_tensor`. Tracing it needs nothing that Paddle does not.

Each family of functions has a file, and publishes its own names here.
"""

import math

from numpy import (  # noqa: F401
    _creation,
    _files,
    _indices,
    _manipulation,
    _printing,
    _reductions,
    _searching,
    _statistics,
    _ufuncs,
    linalg,
    random,
    testing,
)
from numpy._array import _from_tensor  # noqa: F401

__version__ = "2.4.0"

e, inf, nan, pi = math.e, math.inf, math.nan, math.pi
newaxis = None
