"""Lesson 7 of docs/tutorial.md: a size that changes becomes a symbol."""

import paddle
from paddle import Tensor


@paddle.jit.to_static
def per_row(x: Tensor) -> Tensor:
    return x / x.shape[0]


for rows in (2, 3, 50, 700):
    per_row(paddle.ones([rows, 4]))
