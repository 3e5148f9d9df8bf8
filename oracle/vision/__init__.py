"""Compares `paddle.vision`'s models and transforms with Paddle's, on the cases of worker.py.

Models get the same weights, and must have the same keys and results. Transforms get the same seeds,
on a tensor, an array and one of Pillow's images. The Python needs Paddle, Pillow and OpenCV.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from expressions import agree

HERE = Path(__file__).resolve().parent


def results(command: list[str], only: str) -> dict[str, Any]:
    done = subprocess.run([*command, HERE / "worker.py", only], capture_output=True, text=True)
    if done.returncode and not done.stdout.endswith("}\n"):
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle vision", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--python", default=sys.executable)
    options = parser.parse_args(arguments)
    sotto = [str(HERE.parent.parent / "build/sotto"), "run", "--python", options.python]
    expected, actual = results([options.python], options.only), results(sotto, options.only)
    counts = {"agree": 0, "differ": 0, "work only in Sotto": 0}
    for case, theirs in expected.items():
        ours = actual[case]
        is_looser = isinstance(theirs, str) and not isinstance(ours, str)
        kind = (
            "agree"
            if agree(ours, theirs, 2e-4)
            else "work only in Sotto"
            if is_looser
            else "differ"
        )
        counts[kind] += 1
        if kind != "agree":
            print(f"{kind}: {case}\n  expected {theirs!s:.200}\n  got      {ours!s:.200}")
    print(", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return 1 if counts["differ"] else 0
