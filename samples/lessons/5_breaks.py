"""Lesson 5 of docs/tutorial.md: where Python needs a tensor's value, the graph ends."""

import paddle
from paddle import Tensor


@paddle.jit.to_static
def magnitude(x: Tensor) -> Tensor:
    if x < 0:
        x = -x
    return x


magnitude(paddle.to_tensor(-2.0))
magnitude(paddle.to_tensor(3.0))
magnitude(paddle.to_tensor(-4.0))
