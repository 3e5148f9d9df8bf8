"""Pooling to several fixed grids and resizing back takes few translations for many sizes."""

import paddle
import paddle.nn.functional as F
from paddle import nn

down = nn.Sequential(nn.Conv2D(2, 2, 3, 2), nn.Conv2D(2, 2, 3, 2, 1), nn.Conv2D(2, 2, 3, 2, 1))


def segment(x):
    y = down(x)
    grids = [F.adaptive_avg_pool2d(y, size) for size in (1, 2, 3, 6)]
    parts = [
        F.interpolate(grid, y.shape[2:], mode="bilinear", align_corners=True) for grid in grids
    ]
    return F.interpolate(paddle.concat([y] + parts, 1), x.shape[2:], mode="bilinear")


fast = paddle.jit.to_static(segment)
for n in range(30):
    x = paddle.randn([1, 2, 64 + 16 * n, 96 + 8 * n])
    assert (fast(x) - segment(x)).abs().max().item() < 1e-4
print("ok")
