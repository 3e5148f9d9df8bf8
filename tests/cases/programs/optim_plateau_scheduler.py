"""A rate that a plateau scheduler lowers between calls is used by the next captured step."""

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


net = linear(2, 1)
schedule = paddle.optimizer.lr.ReduceOnPlateau(0.1, factor=0.5, patience=1)
optimizer = paddle.optimizer.SGD(schedule, parameters=net.parameters())


@paddle.jit.to_static
def step(x):
    loss = (net(x) ** 2).mean()
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()


rates = []
for metric in [3.0, 2.0, 2.0, 2.0, 2.0, 2.0, 1.0]:
    step(paddle.to_tensor([[1.0, 2.0]]))
    schedule.step(metric)
    rates.append(optimizer.get_lr())
near(rates, [0.1, 0.1, 0.1, 0.05, 0.05, 0.025, 0.025])
near(net.weight, [[0.523762], [-0.208039]])
print("ok")
