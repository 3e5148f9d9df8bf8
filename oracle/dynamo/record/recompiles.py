"""Counts the compilations of small functions, under PyTorch or `sotto check`, against the record.

Usage: recompiles.py [--record] FILE

Each line has the count after each call, with `!` for one that raises, and then the code that
defines `f` and `calls`. Between them is `|`, or `~` if Sotto counts otherwise. `--record` writes
the counts under PyTorch, and that mark under Sotto.
"""

from __future__ import annotations

import functools  # noqa: F401
import math  # noqa: F401
import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np  # noqa: F401
import torch
import torch._dynamo
import torch.nn.functional as F  # noqa: F401
from torch import nn

IS_REAL = sys.implementation.name == "cpython"
T = torch.ones
C = functools.partial(torch.compile, backend="eager")
STEP, RATE = 0, 0.5


class Box:
    def __init__(self, n: Any) -> None:
        self.n = n


class Scale(nn.Module):
    def __init__(self, n: Any) -> None:
        super().__init__()
        self.n = n

    def forward(self, x: Any) -> Any:
        return x * self.n


BOX = Box(0)


def marked(x: Any, *axes: int, mark: Any = torch._dynamo.mark_dynamic) -> Any:
    for axis in axes:
        mark(x, axis)
    return x


def bump_global(x: Any) -> Any:
    global STEP
    STEP += 1
    return x * STEP


def bump_global_float(x: Any) -> Any:
    global RATE
    RATE += 1
    return x * RATE


def bump_attribute(x: Any, box: Any) -> Any:
    box.n += 1
    return x * box.n


def bump_unused(x: Any, box: Any) -> Any:
    box.n += 1
    return x * 2


def counter() -> Callable[[Any], Any]:
    n = 0

    def bump(x: Any) -> Any:
        nonlocal n
        n += 1
        return x * n

    return bump


def compilations() -> int:
    if IS_REAL:
        return torch._dynamo.utils.counters["stats"]["unique_graphs"]
    return __import__("_capture").counts()["judged_translations"]


def counts_of(code: str) -> str:
    torch.compiler.reset()
    torch._dynamo.config.recompile_limit = 8
    scope = dict(globals())
    exec(code, scope)
    counts, start = [], compilations()
    for arguments in scope["calls"]:
        try:
            scope["f"](*arguments)
            counts.append(str(compilations() - start))
        except Exception:
            counts.append("!")
    return " ".join(counts)


def main() -> int:
    with open(sys.argv[-1], encoding="utf-8") as file:
        cases = [re.split(" ([|~]) ", line.rstrip("\n"), maxsplit=1) for line in file]
    lines, wrong = [], 0
    for recorded, mark, code in cases:
        counts = counts_of(code)
        if counts != recorded and (IS_REAL or mark == "|"):
            print(f"{recorded} is {counts}: {code}")
            wrong += 1
        if IS_REAL:
            lines.append(f"{counts} {mark} {code}\n")
        else:
            lines.append(f"{recorded} {'|' if counts == recorded else '~'} {code}\n")
    print(f"{wrong} differ from the record")
    if "--record" in sys.argv:
        with open(sys.argv[-1], "w", encoding="utf-8") as file:
            file.writelines(lines)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
