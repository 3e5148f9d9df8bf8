"""Adapters that are attached, merged and swapped in after capture change the next result."""

import numpy as np
import paddle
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


class Adapted(nn.Layer):
    def __init__(self, base):
        super().__init__()
        self.base, self.down, self.up, self.merged = base, linear(2, 1), linear(1, 2), False

    def merge(self):
        self.base.weight.set_value(self.base.weight + self.down.weight @ self.up.weight)
        self.merged = True

    def forward(self, x):
        return self.base(x) if self.merged else self.base(x) + x @ self.down.weight @ self.up.weight


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.query, self.value = linear(2, 2), linear(2, 2)

    def forward(self, x):
        return self.value(paddle.tanh(self.query(x)))


net, x = paddle.jit.to_static(Net()), paddle.to_tensor([[1.0, -2.0]])
near(net(x), [[0.366329, 0.401559]])
net.query = Adapted(net.query)
near(net(x), [[0.368874, 0.402014]])
net.query.merge()
near(net(x), [[0.368874, 0.402014]])
for name, child in list(net.named_children()):  # as layer-rewriting tools do
    if isinstance(child, nn.Linear):
        net._sub_layers[name] = Adapted(child)
near(net(x), [[1.329377, 0.88985]])
print("ok")
