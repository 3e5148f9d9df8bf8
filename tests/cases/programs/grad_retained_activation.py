"""An activation kept for a saliency map gets its gradient, by a hook and by retain_grads."""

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
        self.body, self.head, self.kept = linear(2, 3), linear(3, 1), {}

    def forward(self, x, retain):
        features = paddle.tanh(self.body(x))
        self.kept["features"] = features
        if retain:
            features.retain_grads()
        else:
            features.register_hook(lambda grad: self.kept.update(grad=grad.clone()))
        return self.head(features * features).sum()


net = paddle.jit.to_static(Net())
x = paddle.to_tensor([[1.0, -2.0]])
net(x, False).backward()
near(net.kept["grad"], [[1.495792, -0.767751, 1.479879]])
net(x * 2, False).backward()
near(net.kept["grad"], [[1.665265, -0.850799, 1.809649]])
net(x, True).backward()
near(net.kept["features"].grad, [[1.495792, -0.767751, 1.479879]])
print("ok")
