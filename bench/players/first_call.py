"""Calls a workload once, compiled, and prints what that took. Runs under Sotto and under CPython.

Usage: first_call.py paddle|jax WORKLOAD.py
"""

import sys
import time

import workload


def peak_kib() -> int:
    """VmHWM, because `ru_maxrss` starts from the parent's peak."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM:"))


def main() -> None:
    player = __import__(f"{sys.argv[1]}_player")
    args, fn = workload.load(sys.argv[2]).inputs(), player.prepare(sys.argv[2], {}, True)
    start = time.perf_counter()
    fn(*args)
    print(time.perf_counter() - start, peak_kib(), flush=True)


if __name__ == "__main__":
    main()
