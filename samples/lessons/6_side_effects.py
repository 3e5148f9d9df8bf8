"""Lesson 6 of docs/tutorial.md: what a function changes is recorded, undone and then repeated."""

import paddle
from paddle import Tensor


class Meter:
    def __init__(self) -> None:
        self.total = paddle.zeros([2])
        self.history: list[Tensor] = []


@paddle.jit.to_static
def record(meter: Meter, x: Tensor) -> None:
    meter.total = meter.total + x
    meter.history.append(x)


meter = Meter()
record(meter, paddle.ones([2]))
record(meter, paddle.ones([2]))
print(meter.total.tolist(), len(meter.history))
