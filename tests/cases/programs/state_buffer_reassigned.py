"""Buffers that forward reassigns, grows or writes through a tensor index stay in the state dict
and up to date.
"""

import numpy as np
import paddle
from paddle import nn


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


def ramp(*shape):
    return paddle.sin(paddle.arange(int(np.prod(shape)), dtype="float32") * 1.7 + 1).reshape(shape)


class Memory(nn.Layer):
    def __init__(self):
        super().__init__()
        self.register_buffer("center", paddle.zeros([2]))
        self.register_buffer("queue", paddle.zeros([4, 2]))
        self.register_buffer("at", paddle.zeros([1], "int64"))
        self.register_buffer("table", paddle.arange(2, dtype="float32"), persistable=False)

    def forward(self, x, length):
        if length > self.table.shape[0]:
            self.register_buffer("table", paddle.arange(length, dtype="float32"), persistable=False)
        self.center = 0.5 * self.center + 0.5 * x.mean(0)
        at = int(self.at[0])
        self.queue[at : at + 2] = x
        self.at[0] = (at + 2) % 4
        return (x - self.center).sum() + self.table[:length].sum()


memory = paddle.jit.to_static(Memory())
near(
    [memory(ramp(2, 2) + n, length).item() for n, length in enumerate([2, 5, 3, 7, 4])],
    [1.067543, 12.033772, 6.016886, 24.508444, 9.754221],
)
state = memory.state_dict()
assert list(state) == ["center", "queue", "at"]
near(state["center"], [3.009155, 3.181277])
near(
    state["queue"],
    [[4.841471, 4.42738], [3.048398, 3.817838], [3.841471, 3.42738], [2.048398, 2.817838]],
)
assert state["at"].tolist() == [2] and memory.table.shape == [7]
print("ok")
