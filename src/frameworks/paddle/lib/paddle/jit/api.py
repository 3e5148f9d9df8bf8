"""What models tell Paddle's export to a static graph."""

from __future__ import annotations

from paddle._api import Shape, Tensor


def set_dynamic_shape(variable: Tensor, shape_list: Shape) -> None:
    """Changes only a static graph's description of a tensor. A trace finds which sizes vary."""
