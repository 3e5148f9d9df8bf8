"""Lesson 8 of docs/tutorial.md: many nodes become one loop of machine code."""

import paddle
import sotto
from paddle import Tensor


def softmax(x: Tensor) -> Tensor:
    shifted = x - x.max(axis=-1, keepdim=True)
    weights = shifted.exp()
    return weights / weights.sum(axis=-1, keepdim=True)


x = paddle.randn([64, 1000])
captured = paddle.jit.to_static(softmax)
sotto.assert_same(captured(x), softmax(x))
print("kernels compiled:", sotto.events().kernels_compiled)
