"""What Sotto's commands, and its tables of names, need to know of Paddle."""

from __future__ import annotations

import paddle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

package: Any = paddle
TENSOR, LAYER = "paddle:Tensor", "paddle.nn:Layer"  # as headings of the table
# Classes whose names would lead to another class, or to none.
HEADINGS = {"paddle.base.framework.EagerParamBase": "paddle.nn:Parameter"}


def other_homes(heading: str, kind: str) -> list[str]:
    """Modules in which Sotto may have what the table lists under this heading."""
    if heading.startswith("paddle.nn.layer.") and kind == "function":
        return [heading.replace(".layer", "", 1)]
    if heading == "paddle.framework.random" and kind == "function":
        return ["paddle.framework"]
    return ["paddle"] if heading == "paddle.tensor" else []


def aliases() -> Any:
    """The module that understands other spellings of keywords."""
    from paddle import _aliases

    return _aliases


def layer_class() -> Any:
    return package.nn.Layer


def capture(function: Any) -> Any:
    from paddle.jit.sot import symbolic_translate

    return symbolic_translate(function)


def capture_model(model: Any) -> Any:
    return package.jit.to_static(model)


def random_floats(shape: list[int], dtype: str) -> Any:
    return package.randn(shape).astype(dtype)


def random_integers(bound: int, shape: list[int], dtype: str) -> Any:
    return package.randint(0, bound, shape).astype(dtype)
