"""A custom derivative is used, and adds up when one tensor is passed for both inputs."""

import numpy as np
import paddle


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


class RoundedProduct(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, a, b, scale):
        ctx.save_for_backward(a, b)
        ctx.scale = scale
        return paddle.round(a * b)

    @staticmethod
    def backward(ctx, grad):
        a, b = ctx.saved_tensor()
        return grad * b * ctx.scale, grad * a * 10


@paddle.jit.to_static
def loss(a, b, scale):
    return (RoundedProduct.apply(a, b, scale) * 2).sum()


for scale in (1.0, 2.0, 3.0):
    a = paddle.to_tensor([1.2, -2.0], stop_gradient=False)
    b = paddle.to_tensor([3.0, 0.4], stop_gradient=False)
    loss(a, b, scale).backward()
    near(a.grad, [6 * scale, 0.8 * scale])
    near(b.grad, [24, -40])
    a.clear_grad()
    loss(a, a, scale).backward()
    near(a.grad, [2.4 * (scale + 10), -4 * (scale + 10)])
print("ok")
