"""A deep copy of a captured layer runs on its own parameters and its own mode."""

import copy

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


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.fc, self.gain = linear(2, 2), 1.0

    def forward(self, x):
        return self.fc(x) * self.gain


student, x = paddle.jit.to_static(Net()), paddle.to_tensor([[1.0, -2.0]])
near(student(x), [[2.955043, 0.898549]])
teacher = copy.deepcopy(student)
for p in teacher.parameters():
    p.stop_gradient = True
    p.set_value(p * 3)
teacher.gain = 2.0
near(teacher(x), [[17.730259, 5.391294]])
near(student(x), [[2.955043, 0.898549]])
assert teacher(x).stop_gradient
F.mse_loss(student(x), teacher(x)).backward()
near(student.fc.weight.grad, [[-14.775216, -4.492745], [29.550432, 8.985491]])
assert teacher.fc.weight.grad is None
print("ok")
