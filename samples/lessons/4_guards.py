"""Lesson 4 of docs/tutorial.md: a translation is used again for as long as its guards hold."""

import paddle
from paddle import Tensor


@paddle.jit.to_static
def combine(x: Tensor, mode: str, label: str) -> tuple[Tensor, str]:
    if mode == "square":
        x = x * x
    return x, label


x = paddle.ones([4])
combine(x, "square", "first")
combine(x + 1, "square", "second")
combine(x, "keep", "third")
combine(x, "square", "fourth")
