"""Compiles small functions, under PyTorch or Sotto, and compares what happens with the record.

Usage: constructs.py [--record] [--only TEXT] FILE...

A case begins with a mark for `fullgraph=True`, and one for the default mode. `+` says that Dynamo
captures it whole, `-` that it does not, and `?` that it has not been run. A `~` follows if Sotto
cannot run it, does not know, or refuses more than Dynamo does. It must never refuse less. The rest
is the body of `f(x, y, i, w)`, but for lines that begin with `|`, which come first, unindented.
A case that uses `SIZE` or `RATE` is compiled with `dynamic=True`, so that both are symbolic.

`--record` writes the first two marks under PyTorch, and the third under Sotto.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import re
import sys
import warnings
from typing import Any

import torch

MODULES = """abc argparse bisect collections contextlib contextvars copy dataclasses datetime enum
fractions functools gc hashlib heapq importlib inspect io itertools json logging math numbers
operator os pathlib random re statistics string sys textwrap threading time traceback types typing
warnings weakref""".split()
INDENT = "    "
IS_REAL = sys.implementation.name == "cpython"


def read_cases(text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?m)^([-+?]{{2}})([ ~]) (.*(?:\n{INDENT}.*)*)", text))


def is_dynamic(case: str) -> bool:
    return "SIZE" in case or "RATE" in case


def source_of(case: str) -> str:
    lines = case.replace("\n" + INDENT, "\n").split("\n")
    top = ["import torch", "import torch.nn.functional as F", "from torch import nn"]
    top += [f"import {name}" for name in MODULES if f"{name}." in case]
    top += ["import numpy as np"] * ("np." in case)
    top += [line[2:] for line in lines if line.startswith("|")]
    body = ["    " + line for line in lines if not line.startswith("|")]
    if is_dynamic(case):
        top, body = [*top, "RATE = 0.5"], ["    SIZE = x.shape[0]", *body]
    return "\n".join([*top, "def f(x, y, i, w):", "    x = x + 0", *body, "    return x", ""])


def inputs() -> tuple[torch.Tensor, ...]:
    x = torch.arange(16.0).reshape(4, 4) / 4 - 1.1
    return x, torch.eye(4) + 0.25, torch.tensor([2, 0, 3, 2]), torch.ones(4, 4, requires_grad=True)


def function_of(case: str) -> Any:
    name = f"case_{len(sys.modules)}"
    module = sys.modules[name] = type(sys)(name)
    exec(compile(source_of(case), "case.py", "exec"), vars(module))
    torch.compiler.reset()
    return module.f


def summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip().splitlines()[:1]}"[:150]


def kernel_faults() -> int:
    """The graph raises in PyTorch, where no handler sees it. In Sotto that is a fallback."""
    rows = [] if IS_REAL else __import__("_capture").fallbacks()
    return sum(count for code, _, count in rows if code == "kernel-fault")


def outcome(case: str, is_full: bool) -> tuple[str, str]:
    faults = kernel_faults()
    try:
        options = {"fullgraph": is_full, "dynamic": is_dynamic(case) or None}
        compiled = torch.compile(function_of(case), backend="eager", **options)
        with torch._dynamo.error_on_graph_break(True):
            compiled(*inputs())
    except Exception as error:
        is_gap = isinstance(error, NotImplementedError) and not IS_REAL
        return "?" if is_gap else "-", summary(error)
    finally:
        torch.set_grad_enabled(True)
    return "-" if kernel_faults() > faults else "+", ""


def marks_of(case: str) -> tuple[str, str]:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            function_of(case)(*inputs())
        except Exception as error:
            if "torch.cond" not in case:  # which is compiled wherever it is called
                return "??", "eagerly, " + summary(error)
        finally:
            torch.set_grad_enabled(True)
        full, why = outcome(case, True)
        default, other = outcome(case, False)
    return full + default, why or other


def expected_marks(recorded: str, found: str) -> str:
    if IS_REAL:
        return found + recorded[2]
    if any(real == "-" and mark == "+" for real, mark in zip(recorded, found)):
        return recorded[:2] + "!"
    return recorded[:2] + (" " if found == recorded[:2] else "~")


def run(path: str, only: str = "", records: bool = False) -> list[str]:
    """Returns a line for each case that differs."""
    with open(path, encoding="utf-8") as file:
        text = file.read()
    differences = []
    for case in [case for case in read_cases(text) if only in case[0]]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found, why = marks_of(case[3])
        marks = expected_marks(case[0][:3], found)
        is_mended = (case[2], marks[2]) == ("~", " ")
        if (marks != case[0][:3] and not is_mended) or (only and marks[2] == "~"):
            line = text.count("\n", 0, case.start()) + 1
            words = " ".join(case[3].split())[-110:]
            differences.append(f"{line}: {case[0][:3]} is {found}: {words}  # {why}")
        text = text[: case.start()] + marks.replace("!", " ") + text[case.start() + 3 :]
    if records:
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    return differences


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--only", default="", help="the cases that hold this, marks included")
    given = parser.parse_args()
    differences = [row for it in given.files for row in run(it, given.only, given.record)]
    print("\n".join([*differences, f"{len(differences)} differ from the record"]))
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
