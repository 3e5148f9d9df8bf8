"""A weight that a hook rebuilds from its length and direction follows both, until the hook is
removed.
"""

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


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.fc = nn.utils.weight_norm(linear(2, 3), dim=1)

    def forward(self, x):
        return paddle.tanh(self.fc(x))


net, x = paddle.jit.to_static(Net()), paddle.to_tensor([[1.0, -2.0]])
optimizer = paddle.optimizer.SGD(0.1, parameters=net.parameters())
for _ in range(3):
    net(x).sum().backward()
    optimizer.step()
    optimizer.clear_grad()
near(net.fc.weight_g, [0.755703, 1.157567, 1.037216])
trained = net(x).tolist()
near(trained, [[0.744967, -0.942271, -0.917911]])
nn.utils.remove_weight_norm(net.fc)
near(net(x), trained)
print("ok")
