"""What the cases make their tensors with. No random generator is used, so that the values are the
same under Paddle and under Sotto.
"""

import importlib
import itertools
import math
import os
from types import SimpleNamespace
from typing import Any

import numpy as np
import paddle

_salts = itertools.count(1)


def real(*shape: int) -> Any:
    """Values in (-1, 1)."""
    k = np.arange(math.prod(shape), dtype="int64") + 37 * next(_salts)
    k = (k * 7919 + (k % 1009) * (k % 1009) * 31) % 2003
    return paddle.to_tensor(((k + 0.5) / 1001.5 - 1).astype("float32").reshape(shape))


def unit(*shape: int) -> Any:
    return (real(*shape) + 1) / 2


def ints(high: int, *shape: int) -> Any:
    return (unit(*shape) * high).floor().astype("int64")


def bits(*shape: int) -> Any:
    return ints(2, *shape).astype("float32")


def full(value: float, *shape: int) -> Any:
    return paddle.full(shape, value, "int64" if isinstance(value, int) else "float32")


def tensor(values: Any) -> Any:
    return paddle.to_tensor(values)


def boxes(*shape: int, scale: float = 32) -> Any:
    """The corners of boxes within a square of this side."""
    corner = unit(*shape, 2) * (scale / 2)
    return paddle.concat([corner, corner + (unit(*shape, 2) + 0.5) * (scale / 3)], axis=-1)


def rotated(*shape: int, scale: float = 32) -> Any:
    """The centre, size and angle of each box."""
    return paddle.concat([(unit(*shape, 4) + 0.5) * (scale / 2), unit(*shape, 1)], axis=-1)


def pyramid(batch: int, channels: list[int], height: int, width: int) -> list[Any]:
    """Feature maps that halve, down to this height and width."""
    scales = [2**level for level in reversed(range(len(channels)))]
    return [real(batch, channels[at], height * by, width * by) for at, by in enumerate(scales)]


def learnt(values: Any) -> Any:
    """As a network's output: it needs a gradient, and is no leaf."""
    values.stop_gradient = False
    return values * 1


def logits(*shape: int) -> Any:
    return learnt(real(*shape))


def probs(*shape: int) -> Any:
    return learnt(unit(*shape))


def config(**settings: Any) -> Any:
    return SimpleNamespace(**settings)


def imported(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def checkout(path: str) -> str:
    return os.path.join(os.environ["REFS"], path)


class Trunk(paddle.nn.Layer):
    """Stands in for the backbone that a whole model takes. Its maps have strides 4, 8, 16..."""

    def __init__(self, levels: int = 4, channels: int = 8) -> None:
        super().__init__()
        self.feat_channels = [channels] * levels
        later = [paddle.nn.Conv2D(channels, channels, 2, 2) for _ in range(levels - 1)]
        self.stages = paddle.nn.LayerList([paddle.nn.Conv2D(3, channels, 4, 4), *later])

    def forward(self, x: Any) -> list[Any]:
        maps = []
        for stage in self.stages:
            x = stage(x)
            maps.append(x)
        return maps
