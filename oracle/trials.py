"""What the workers of `attributes` and `misuse` share. It runs under Paddle and under Sotto."""

import json
import math
import os
from collections.abc import Callable
from typing import Any

import paddle


def wavy(shape: list[int], seed: int = 0) -> Any:
    """Values with no pattern, which need no random generator."""
    values = [2 * math.sin(1 + seed + at * (at + seed) * 0.7) for at in range(math.prod(shape))]
    return paddle.to_tensor(values, "float32").reshape(shape)


def parameter(values: Any) -> Any:
    made = paddle.create_parameter(values.shape, "float32")
    made.set_value(values)
    return made


def filled(layer: Any) -> Any:
    for seed, each in enumerate(layer.parameters()):
        each.set_value(
            wavy(each.shape, seed).abs() if each.stop_gradient else wavy(each.shape, seed) / 3
        )
    return layer


def described(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [described(each) for each in value]
    if isinstance(value, paddle.Tensor):
        return [list(value.shape), value.astype("float64").flatten().tolist()]
    return value if value is None else float(value)


def failure(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"


def settled_outcome(outcome: Callable[..., Any], case: list[Any]) -> Any:
    first = outcome(*case)
    return first if str(outcome(*case)) == str(first) else "random"


def isolated_outcomes(outcome: Callable[..., Any], cases: list[Any]) -> list[Any]:
    """Paddle's kernels trust the sizes that they are given, so a case can crash or hang them."""
    import signal

    found: list[Any] = []
    while len(found) < len(cases):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            with open(writing, "w") as pipe:
                for case in cases[len(found) : len(found) + 40]:
                    signal.alarm(5)
                    print(json.dumps(settled_outcome(outcome, case)), file=pipe, flush=True)
            os._exit(0)
        os.close(writing)
        with open(reading) as pipe:
            lines = [json.loads(line) for line in pipe]
        os.waitpid(child, 0)
        found += lines or ["crashed"]  # so a case is blamed only if it was the first of its process
    return found
