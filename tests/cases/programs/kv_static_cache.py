"""A preallocated cache with a Python position is filled, reordered for beams, reset and used
again.
"""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


def ramp(*shape):
    return paddle.sin(paddle.arange(int(np.prod(shape)), dtype="float32") * 1.7 + 1).reshape(shape)


def linear(m, n):
    layer = nn.Linear(m, n)
    layer.weight.set_value(ramp(m, n))
    layer.bias.set_value(ramp(n) / 4)
    return layer


class Cache:
    def __init__(self):
        self.keys, self.values, self.used = paddle.zeros([2, 32, 3]), paddle.zeros([2, 32, 3]), 0

    def update(self, k, v):
        end = self.used + k.shape[1]
        self.keys[:, self.used : end] = k
        self.values[:, self.used : end] = v
        self.used = end
        return self.keys[:, :end], self.values[:, :end]

    def reorder(self, beams):
        self.keys, self.values = (
            paddle.index_select(t, beams, 0) for t in (self.keys, self.values)
        )

    def reset(self):
        self.keys.zero_()
        self.values.zero_()
        self.used = 0


qkv = linear(3, 9)


@paddle.jit.to_static
@paddle.no_grad()
def attend(x, cache):
    q, k, v = paddle.chunk(qkv(x), 3, axis=-1)
    past = cache.used
    k, v = cache.update(k, v)
    scores = paddle.matmul(q, k, transpose_y=True)
    scores = scores + paddle.triu(paddle.full(scores.shape[-2:], -1e9), past + 1)
    return paddle.tanh(F.softmax(scores) @ v + x)[:, -1:]


def generate(prompt, cache):
    cache.reset()
    token = attend(prompt, cache)
    for step in range(24):
        if step % 5 == 4:
            cache.reorder(paddle.to_tensor([1, 0]))
        token = attend(token, cache)
    return token


cache = Cache()
near(
    generate(ramp(2, 4, 3), cache),
    [[[-0.934609, -0.897579, 0.952396]], [[-0.937399, -0.846991, 0.950076]]],
)
assert cache.used == 28
near(cache.keys.sum(1), [[-23.792179, 13.559618, 20.297991], [-20.883289, 10.835712, 18.091024]])
near(
    generate(-ramp(2, 2, 3), cache),
    [[[-0.93076, -0.861425, 0.946118]], [[-0.861386, -0.737513, 0.879353]]],
)
assert cache.used == 26 and cache.keys[:, 26:].abs().sum().item() == 0
print("ok")
