"""What the expressions of every library may name."""

import math
from typing import Any

import numpy as np


def wavy(seed: int, *shape: int) -> Any:
    """Values with no pattern, which need no random generator."""
    values = [
        2 * math.sin(seed + place * (place + seed) * 0.7) for place in range(math.prod(shape))
    ]
    return np.array(values).reshape(shape)


def arrays() -> dict[str, Any]:
    return {
        "v": wavy(1, 5),
        "u": wavy(2, 5),
        "x": wavy(3, 3, 4),
        "y": wavy(4, 3, 4),
        "m": wavy(5, 3, 3),
        "t": wavy(6, 2, 5, 6),
        "image": wavy(16, 2, 4, 5, 6),
        "kernel": wavy(17, 4, 4, 3, 3),
        "signal": wavy(7, 2, 67),
        "z": wavy(8, 3, 4) + 1j * wavy(9, 3, 4),
        "w": wavy(10, 3, 4) + 1j * wavy(11, 3, 4),
        "c": wavy(12, 2, 5, 6) + 1j * wavy(13, 2, 5, 6),
        "n": np.where(wavy(14, 3, 4) + [9, 0, 0, 0] > 1, np.nan, wavy(15, 3, 4)),
        "i": np.array([2, 0, 1, 2]),
    }


def after(target: Any, key: Any, value: Any) -> Any:
    """An assignment as an expression."""
    target[key] = value
    return target
