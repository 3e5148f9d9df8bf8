"""The functions that NumPy hands to the operand's own member, if that is a tensor that has one.

This is loaded only beside a framework whose tensors take part in NumPy's protocols.
"""

from __future__ import annotations

import _sotto

import numpy
from numpy._api import Any, Tensor, publish

_WRAPPED = "argsort cumprod repeat searchsorted take transpose"  # The member fails, or agrees.
_OTHERS = "array_split flip imag moveaxis nonzero real reshape shape size split squeeze swapaxes"


def _for_tensor(name: str, plain: Any, a: Tensor, args: Any, kwargs: dict[str, Any]) -> Any:
    if name in ("reshape", "squeeze", "swapaxes"):
        return getattr(a, name)(*[each for each in args if each is not None], **kwargs)
    if name in ("real", "shape"):
        return getattr(a, name)
    if name not in _WRAPPED.split():
        raise _sotto.unsupported(f"numpy.{name} of a tensor, and not of its `numpy()`,")
    return a.__array_wrap__(numpy.asarray(plain(a.__array__(), *args, **kwargs)))


def _delegating(name: str) -> Any:
    plain = getattr(numpy, name)

    def call(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], Tensor):
            return _for_tensor(name, plain, args[0], args[1:], kwargs)
        return plain(*args, **kwargs)

    call.__module__, call.__name__, call.__qualname__ = "numpy", name, name
    return call


publish(**{name: _delegating(name) for name in f"{_WRAPPED} {_OTHERS}".split()})
