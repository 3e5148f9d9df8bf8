"""A hand-written warm-up and cosine schedule drives AdamW, and a run rolled back to a
checkpoint repeats itself.
"""

import copy
import math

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


class WarmCosine(paddle.optimizer.lr.LRScheduler):
    def get_lr(self):
        warm = min(1.0, (self.last_epoch + 1) / 4)
        return self.base_lr * warm * max(0.1, 0.5 * (1 + math.cos(math.pi * self.last_epoch / 30)))


net = nn.Sequential(linear(2, 3), nn.LayerNorm(3), linear(3, 1))
decayed = [p.name for name, p in net.named_parameters() if p.ndim > 1]
schedule = WarmCosine(0.05)
optimizer = paddle.optimizer.AdamW(
    schedule,
    parameters=net.parameters(),
    weight_decay=0.2,
    apply_decay_param_fun=lambda name: name in decayed,
    grad_clip=nn.ClipGradByGlobalNorm(0.5),
)
x, y = ramp(4, 2), ramp(4, 1) * 3


@paddle.jit.to_static
def step():
    loss = F.mse_loss(net(x), y)
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    schedule.step()
    return loss


near(
    [step().item() for _ in range(6)],
    [10.489177, 10.124544, 9.441854, 8.524529, 7.455738, 6.539507],
)
weights, moments = copy.deepcopy(net.state_dict()), copy.deepcopy(optimizer.state_dict())
first = [step().item() for _ in range(24)]
near(first[:4], [5.798483, 5.236329, 4.819133, 4.534802])
net.set_state_dict(weights)
optimizer.set_state_dict(moments)
assert schedule.last_epoch == 6
near([step().item() for _ in range(24)], first)
print("ok")
