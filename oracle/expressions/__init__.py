"""Evaluates lists of expressions under the real library and under Sotto, and compares the results.

A list is named for its library, and has expressions between semicolons; see operands.py.
Values, dtypes, shapes, gradients and the types of exceptions must agree.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def results(command: list[str], file: Path, *options: str) -> dict[str, Any]:
    worker = [*command, str(HERE / "worker.py"), str(file.resolve()), *options]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(worker, cwd=folder, capture_output=True, text=True)
    if done.returncode and not done.stdout.endswith("}\n"):  # A caught gap gives 3 at the end.
        sys.exit(f"{command[0]} failed on {file.name}:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def agree(a: Any, b: Any, share: float) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(agree(x, y, share) for x, y in zip(a, b, strict=True))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=share, abs_tol=share) or (a != a and b != b)
    return a == b


def compare(file: Path, python: str) -> bool:
    expected = results([python], file)
    actual = results([str(HERE.parent.parent / "build/sotto"), "run"], file, "--captured")
    differing = 0
    for text, theirs in expected.items():
        is_narrow = "float32" in str(theirs) or "complex64" in str(theirs)
        share = 1e-2 if "torch.bfloat16" in str(theirs) else 2e-5 if is_narrow else 1e-9
        if not agree(actual[text], theirs, 2e-3 if "torch.float16" in str(theirs) else share):
            print(f"differs: {text}\n  expected {theirs!s:.300}\n  got      {actual[text]!s:.300}")
            differing += 1
    print(f"{file.name}: {len(expected) - differing} of {len(expected)} expressions agree")
    return differing == 0


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle expressions", description=__doc__)
    parser.add_argument("lists", nargs="*", type=Path, default=sorted(HERE.glob("*.txt")))
    parser.add_argument("--python", default=sys.executable, help="one that has the library")
    options = parser.parse_args(arguments)
    return 0 if all([compare(file, options.python) for file in options.lists]) else 1
