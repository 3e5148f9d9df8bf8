"""Thirty-two blocks, each captured by itself, find their own entry of a shared cache by name."""

import numpy as np
import paddle
from paddle import nn


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


class Block(nn.Layer):
    def __init__(self, index):
        super().__init__()
        self.key, self.index = f"blocks.{index}", index

    def forward(self, x, states):
        states[self.key] = states[self.key] + x / (self.index + 1)
        return x + 1


blocks = [paddle.jit.to_static(Block(index)) for index in range(32)]
states = {block.key: paddle.zeros([2]) for block in blocks}
for _ in range(3):
    x = paddle.ones([2])
    for block in blocks:
        x = block(x, states)
near(x, [33, 33])
near(paddle.stack(list(states.values())), [[3, 3]] * 32)
print("ok")
