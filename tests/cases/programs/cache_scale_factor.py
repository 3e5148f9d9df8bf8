"""Upsampling by a float factor serves images of many sizes without a translation for each."""

import paddle
import paddle.nn.functional as F


@paddle.jit.to_static
def upsample(x):
    return F.interpolate(x + 1, scale_factor=2.0, mode="nearest")


for n in range(9, 39):
    y = upsample(paddle.ones([1, 2, n, n + 1]))
    assert list(y.shape) == [1, 2, 2 * n, 2 * n + 2]
    assert y.sum().item() == 16 * n * (n + 1)
print("ok")
