"""Tokens routed to experts, some of which get none, give the right sums and gradients."""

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


class Mixture(nn.Layer):
    def __init__(self):
        super().__init__()
        self.gate, self.experts = linear(2, 4), nn.LayerList([linear(2, 2) for _ in range(4)])

    def forward(self, x):
        weights, chosen = paddle.topk(F.softmax(self.gate(x)), 2)
        routes = F.one_hot(chosen, 4).transpose([2, 1, 0])
        out = paddle.zeros_like(x)
        for index, expert in enumerate(self.experts):
            slot, token = (t.flatten() for t in paddle.where(routes[index]))
            if token.shape[0] == 0:
                continue
            out = paddle.index_add(
                out, token, 0, expert(x[token]) * (index + 1) * weights[token, slot].unsqueeze(-1)
            )
        return out


mixture = paddle.jit.to_static(Mixture())
near(mixture(ramp(1, 2)), [[0.540477, 0.410439]])
near(mixture(ramp(3, 2) * 4), [[1.453598, 1.266818], [-6.925146, -4.178178], [4.537946, 2.198306]])
near(mixture(ramp(6, 2) * -3).sum(0), [-7.197282, -4.303638])
mixture(ramp(5, 2) * 2).sum().backward()
near(
    mixture.gate.weight.grad,
    [[-3.239217, 2.088337, -0.033133, 1.184013], [0.876191, -1.008948, 0.310533, -0.177776]],
)
print("ok")
