"""Check that a workload gives the same bits captured as eagerly. Runs under Sotto.

Usage: check_workload.py WORKLOAD.py
"""

import sys

import paddle
import sotto
from paddle.jit.sot import symbolic_translate
from time_workload import load


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: check_workload.py WORKLOAD.py")
    workload = load(sys.argv[1])
    paddle.seed(0)
    args = workload.inputs()
    captured, eager = symbolic_translate(workload.fn), workload.fn(*args)
    sotto.assert_same(captured(*args), eager)
    sotto.assert_same(captured(*args), eager)  # now from the cache


if __name__ == "__main__":
    main()
