"""Rounding, ceilings and scale factors of a changing length give Python's own answers."""

import math

import paddle
import paddle.nn.functional as F

kernel = paddle.ones([1, 1, 4])


@paddle.jit.to_static
def sizes(x):
    n = x.shape[-1]
    padded = F.pad(x, [0, -n % 8], data_format="NCL")
    pad = math.ceil((4 + n % 2) / 2) - 1
    halved = F.conv1d(x, kernel, stride=2, padding=pad)
    small = F.interpolate(x.unsqueeze(2), scale_factor=[1, 0.3], mode="nearest")
    return (
        x.sum() * round(n, -1) + round(n / 2),
        padded.shape[-1],
        halved.shape[-1],
        small.shape[-1],
    )


for n in (14, 15, 16, 25, 35, 10, 45, 20, 30, 21):
    total, padded, halved, small = sizes(paddle.ones([1, 1, n]))
    assert total.item() == n * round(n, -1) + round(n / 2), n
    assert (padded, halved, small) == ((n + 7) // 8 * 8, (n + 1) // 2, 3 * n // 10), n
print("ok")
