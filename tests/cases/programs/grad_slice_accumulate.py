"""Adding twice into one slice of a fresh tensor counts twice in the gradient."""

import numpy as np
import paddle


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


def ramp(*shape):
    return paddle.sin(paddle.arange(int(np.prod(shape)), dtype="float32") * 1.7 + 1).reshape(shape)


@paddle.jit.to_static
def energy(x):
    total = paddle.zeros_like(x)
    for _ in range(2):
        total[:, 0] += x[:, 2].abs()
    total[1:, 1] += total[:-1, 0].clone() * x[1:, 0]
    return (total * total).sum()


def gradient(rows):
    x = ramp(rows, 3)
    x.stop_gradient = False
    energy(x).backward()
    return x.grad


near(gradient(2), [[0.0, 0.0, -7.865433], [-1.31965, 0.0, -0.601209]])
near(gradient(3), [[0.0, 0.0, -7.865433], [-1.31965, 0.0, -1.177641], [-0.044241, 0.0, 7.158328]])
near(
    gradient(4),
    [
        [0.0, 0.0, -7.865433],
        [-1.31965, 0.0, -1.177641],
        [-0.044241, 0.0, 9.387587],
        [-3.574437, 0.0, 6.012591],
    ],
)
print("ok")
