"""Custom ops may be declared. A call of one is a gap, so nothing registered for it is needed."""

from __future__ import annotations

import _sotto
from _absent import absent

from torch._api import Any


def _check_custom(op: Any) -> None:
    if isinstance(op, str) and op.startswith("aten::"):
        raise _sotto.unsupported(f"registering anything for {op}")


def register_fake(op: Any, func: Any = None, /, **options: Any) -> Any:
    _check_custom(op)
    return (lambda func: func) if func is None else func


def register_autograd(op: Any, backward: Any, /, **options: Any) -> None:
    _check_custom(op)


def custom_op(name: str, fn: Any = None, /, **options: Any) -> Any:
    op = absent(f"the custom op {name}", _sotto.unsupported)
    op.register_fake = lambda func: func
    op.register_autograd = lambda backward, **options: None
    return (lambda fn: op) if fn is None else op
