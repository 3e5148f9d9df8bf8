"""Several calls before one backward pass, and a frozen critic in between, give each network its
own gradient.
"""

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


maker = paddle.jit.to_static(nn.Sequential(linear(2, 3), nn.Tanh(), linear(3, 2)))
critic = paddle.jit.to_static(nn.Sequential(linear(2, 3), nn.LeakyReLU(0.2), linear(3, 1)))
maker_step = paddle.optimizer.SGD(0.1, parameters=maker.parameters())
critic_step = paddle.optimizer.SGD(0.1, parameters=critic.parameters())
noise, real, losses = ramp(3, 2), ramp(3, 2) + 1, []
for _ in range(3):
    fake = maker(noise)
    for p in critic.parameters():
        p.stop_gradient = False
    on_real, on_fake = critic(real), critic(fake.detach())
    (F.softplus(on_fake).mean() * 2 + F.softplus(-on_real).mean()).backward()
    critic_step.step()
    critic_step.clear_grad()
    for p in critic.parameters():
        p.stop_gradient = True
    loss = F.softplus(-critic(fake)).mean()
    loss.backward()
    maker_step.step()
    maker_step.clear_grad()
    losses.append(loss.item())
near(losses, [0.622101, 0.616374, 0.626017])
near(maker[0].weight, [[0.870259, 0.37613, -0.930615], [-0.171646, 0.989332, -0.067882]])
near(critic[2].weight, [[0.740823], [0.362312], [-0.959175]])
print("ok")
