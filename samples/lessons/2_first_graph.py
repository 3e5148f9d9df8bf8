"""Lesson 2 of docs/tutorial.md: tensor ops are recorded, not run."""

import paddle
from paddle import Tensor


def shift(x: Tensor) -> Tensor:
    return x - 1


@paddle.jit.to_static
def score(x: Tensor, weight: Tensor) -> Tensor:
    hidden = shift(x) @ weight
    return hidden.tanh()


print(score(paddle.ones([2, 3]), paddle.ones([3, 4])).shape)
