"""Times a workload at other sizes, and prints a JSON line. Runs under Sotto.

Usage: resized.py WORKLOAD.py variants  seconds for each element, in each variant
       resized.py WORKLOAD.py FACTOR    seconds and peak memory, with that many times the rows
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import paddle
import sotto
import workload
from first_call import peak_kib
from paddle.jit.sot import symbolic_translate
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

ROUNDS, CALLS, SHORT_ROW = 5, 5, 8

Resize = Callable[[int, int], tuple[int, int]]


def inputs(module: Any, resize: Resize) -> tuple:
    """The first input is a matrix. The others are like it, or like one of its rows or columns."""
    shapes = [x.shape for x in module.inputs()]
    rows, columns = resize(*shapes[0])
    return tuple(
        paddle.randn([columns] if len(shape) == 1 else [rows, 1 if shape[1] == 1 else columns])
        for shape in shapes
    )


def seconds(fn: Callable[..., Any], args: tuple) -> float:
    times = []
    for _ in range(CALLS):
        start = time.perf_counter()
        fn(*args)
        times.append(time.perf_counter() - start)
    return sorted(times)[CALLS // 2]


def time_variants(module: Any) -> dict[str, float]:
    variants = {
        "original": module.inputs(),
        "odd": inputs(module, lambda rows, columns: (rows - 1, columns - 1)),
        "symbolic": module.inputs(),
        "short": inputs(module, lambda rows, columns: (rows * columns // SHORT_ROW, SHORT_ROW)),
    }
    other = inputs(module, lambda rows, columns: (3, columns + 1))
    fn, best = symbolic_translate(module.fn), dict.fromkeys(variants, float("inf"))
    for _ in range(ROUNDS):
        for name, args in variants.items():
            OpcodeExecutorCache().clear()
            if name == "symbolic":  # Sizes that change become symbolic.
                fn(*other)
            sotto.assert_same(fn(*args), module.fn(*args))
            best[name] = min(best[name], seconds(fn, args) / args[0].size)
    return best


def time_larger(module: Any, factor: int) -> dict[str, float]:
    args = inputs(module, lambda rows, columns: (rows * factor, columns))
    return {"seconds": seconds(symbolic_translate(module.fn), args), "kib": peak_kib()}


def main() -> None:
    module, what = workload.load(sys.argv[1]), sys.argv[2]
    print(
        json.dumps(time_variants(module) if what == "variants" else time_larger(module, int(what)))
    )


if __name__ == "__main__":
    main()
