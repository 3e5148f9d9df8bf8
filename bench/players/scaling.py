"""Measure how capture's costs grow, and print a JSON line. Runs under Sotto.

Usage: scaling.py trace OPS   the seconds taken by the first call of a function of that many ops
       scaling.py hits CALLS  resident memory before and after that many cache hits
"""

import json
import sys
import time
from collections.abc import Callable

import paddle
import sotto
from paddle.jit.sot import symbolic_translate

WARM_UP_CALLS = 10_000


def chain(x: paddle.Tensor, y: paddle.Tensor, ops: int) -> paddle.Tensor:
    for step in range(ops // 2):
        x = x * (step / ops) + y
    return x


def add(x: paddle.Tensor, y: paddle.Tensor) -> paddle.Tensor:
    return x + y


def time_batch(fn: Callable[..., object], args: tuple, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        fn(*args)
    return time.perf_counter() - start


def resident_kib() -> int:
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS:"))


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("trace", "hits"):
        sys.exit(__doc__)
    count = int(sys.argv[2])
    args = paddle.randn([64]), paddle.randn([64])
    captured_add = symbolic_translate(add)
    time_batch(captured_add, args, WARM_UP_CALLS)  # loads the back end and fills the allocator

    record: dict[str, float]
    with sotto.record() as events:
        if sys.argv[1] == "trace":
            record = {"seconds": time_batch(symbolic_translate(chain), (*args, count), 1)}
        else:
            record = {"before_kib": resident_kib()}
            time_batch(captured_add, args, count)
            record["after_kib"] = resident_kib()

    expected = (1, 0) if sys.argv[1] == "trace" else (0, count)
    if (events.translations, events.hits) != expected or events.breaks or events.fallbacks:
        sys.exit("the function was not captured as one graph, so the figure would mislead")
    print(json.dumps(record))


if __name__ == "__main__":
    main()
