"""Python's random draws choose the layers to skip anew on each call, from the program's own
sequence.
"""

import random

import paddle
from paddle import nn


class Stack(nn.Layer):
    def forward(self, x):
        for depth in range(6):
            if self.training and random.uniform(0, 1) < 0.4:
                continue
            x = x + 2**depth
        return x


stack = paddle.jit.to_static(Stack())
random.seed(7)
got = [stack(paddle.zeros([1])).item() for _ in range(30)]
random.seed(7)
assert got == [
    sum(2**depth for depth in range(6) if random.uniform(0, 1) >= 0.4) for _ in range(30)
]
stack.eval()
assert stack(paddle.zeros([1])).item() == 63
print("ok")
