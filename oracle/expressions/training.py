"""Trains with the optimizer that an expression makes, or steps its scheduler.

It may use the parameters `p`, the same as `groups`, or `wide`, which are float64.
"""

import math
import sys
from typing import Any

import paddle
from paddle import nn, optimizer, regularizer

STEPS = 14


def start(shape: list[int], seed: int) -> Any:
    values = [2 * math.sin(1 + seed + 1.7 * at) for at in range(math.prod(shape))]
    return nn.initializer.Assign(paddle.to_tensor(values).reshape(shape))


def operands() -> dict[str, Any]:
    p, wide = [
        [
            paddle.create_parameter(shape, dtype, None, start(shape, seed))
            for seed, shape in enumerate([[2, 3], [3], [1]])
        ]
        for dtype in ("float32", "float64")
    ]
    first = {"params": p[:1], "learning_rate": 0.5, "weight_decay": 0.1, "beta1": 0.5}
    return {"p": p, "groups": [first, {"params": p[1:], "beta2": 0.75}], "wide": wide}


def stepper(it: Any, names: dict[str, Any]) -> Any:
    if isinstance(it, optimizer.lr.LRScheduler):
        return lambda: (it.step(), it())[1]
    a, b, c = trained = names["wide" if it._parameter_list[0] is names["wide"][0] else "p"]

    def closure() -> Any:
        it.clear_grad()
        loss = ((a * b).sum(0) - c).sin().sum() + (a**4).sum() / 8 + (b * b).sum() / 4
        loss.backward()
        return loss

    def step() -> Any:
        if isinstance(it, optimizer.LBFGS):
            it.step(closure)
        else:
            closure()
            it.step()
        if isinstance(it._learning_rate, optimizer.lr.LRScheduler):
            it._learning_rate.step()
        return paddle.concat([each.detach().flatten() for each in trained])

    return step


def listed(state: Any) -> Any:
    if not isinstance(state, dict):
        return state
    return [[key, listed(state[key])] for key in sorted(state)]


def course(text: str, wrap: Any) -> Any:
    """What each step gave, and the last state."""
    with paddle.utils.unique_name.guard():
        names = {"O": optimizer, "lr": optimizer.lr, "nn": nn, "R": regularizer, **operands()}
        it = eval(text, names)
        step = wrap(stepper(it, names))
        return [[step() for _ in range(STEPS)], listed(it.state_dict())]


def of_training(text: str) -> Any:
    result = course(text, lambda step: step)
    if "--captured" in sys.argv:
        import sotto

        with sotto.record() as events:
            sotto.assert_same(course(text, paddle.jit.to_static), result)
        if events.breaks and "LBFGS" not in text:
            raise RuntimeError(f"the step breaks: {events.breaks[0]}")
    return result
