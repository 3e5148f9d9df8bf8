"""Maps from a place in the result to the place that it shows. Each is the rows of a matrix."""

from __future__ import annotations

import math

import numpy as np

from paddle._api import Any


def about(linear: Any, centre: Any, shift: Any = (0, 0)) -> list[float]:
    """Undoes a shift, and applies a 2 by 2 matrix about the centre."""
    x, y = centre[0] + shift[0], centre[1] + shift[1]
    rows = zip(linear, centre, strict=True)
    return [each for (a, b), fixed in rows for each in (a, b, a * -x + b * -y + fixed)]


def unturning(degrees: float, centre: Any) -> list[float]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return about([(cos, -sin), (sin, cos)], centre)


def undistorting(distortion: Any, centre: Any) -> list[float]:
    """Undoes a shear along x, one along y, a turn, a scaling and a shift."""
    degrees, shift, scale, shear = distortion
    turn, across, down = map(math.radians, (degrees, *shear))
    cos, sin = math.cos(turn - down) / math.cos(down), math.sin(turn - down) / math.cos(down)
    first = math.cos(turn) - sin * math.tan(across), math.sin(turn) + cos * math.tan(across)
    return about([(a / scale, b / scale) for a, b in (first, (-sin, cos))], centre, shift)


def extent(matrix: list[float], xs: Any, ys: Any, digits: int) -> list[int]:
    """The width and height in whole pixels of what a rectangle is mapped to."""
    rows = matrix[:3], matrix[3:]
    ends = [[round(a * x + b * y + c, digits) for x in xs for y in ys] for a, b, c in rows]
    return [math.ceil(max(each)) - math.floor(min(each)) for each in ends]


def projection(sources: Any, targets: Any) -> list[float]:
    """Takes four targets to their sources. The ninth number would be 1."""
    rows = []
    for (u, v), (x, y) in zip(sources, targets, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.linalg.lstsq(rows, np.reshape(sources, 8))[0].tolist()
