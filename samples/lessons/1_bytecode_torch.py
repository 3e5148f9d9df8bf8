"""Lesson 1 of docs/tutorial.md, for PyTorch."""

import torch


@torch.compile
def area(width: int, height: int) -> int:
    return (width + 1) * height


print(area(2, 5))
