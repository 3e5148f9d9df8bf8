"""Lesson 3 of docs/tutorial.md: what a trace does when it meets a function written in C."""

import paddle
from paddle import Tensor


@paddle.jit.to_static
def average(x: Tensor, y: Tensor) -> Tensor:
    parts = [x, y]
    return sum(parts) / len(parts)


@paddle.jit.to_static
def whole(x: Tensor) -> int:
    return int(x)


whole(average(paddle.ones([1]), paddle.ones([1])))
