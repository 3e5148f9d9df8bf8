"""Sets each attribute of Paddle's layers, optimizers and schedulers, and compares what follows.

The writes are generated from the real objects of subjects.txt. After each, Sotto must give Paddle's
result, or refuse by name. Writes after which Paddle fails or is random are left out.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from expressions import agree

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
SHARE = 2e-4


def work(folder: Path, command: list[str], file: Path) -> Any:
    worker = [*command, str(folder / "worker.py"), str(file)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}  # the worker forks
    environment["PYTHONPATH"] = str(HERE.parent)
    done = subprocess.run(worker, capture_output=True, text=True, errors="replace", env=environment)
    if done.returncode not in (0, 3) or not done.stdout:  # 3 is for the refusals
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def paddles_results(python: str, subjects: Path) -> Path:
    """A file of the cases and their outcomes, which is kept until the generator changes."""
    folder = subjects.parent
    sources = (subjects, folder / "worker.py", HERE.parent / "trials.py")
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    file = BUILD / "oracle" / f"{folder.name}-{digest[:12]}.json"
    if not file.exists():
        tried = work(folder, [python], subjects)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(tried))
    return file


def verdict(theirs: Any, ours: Any) -> str:
    if isinstance(ours, str):
        return "refused by name" if ours.startswith("NotImplementedError") else "fails"
    return "agrees" if agree(ours, theirs, SHARE) else "differs"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle attributes", description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="one that has Paddle")
    parser.add_argument("--sotto", default=str(BUILD / "sotto"))
    parser.add_argument("--verbose", action="store_true", help="also list the refusals")
    options = parser.parse_args(arguments)
    file = paddles_results(options.python, HERE / "subjects.txt")
    valid, actual = json.loads(file.read_text()), work(HERE, [options.sotto, "run"], file)

    unwritten = {(line, uses): theirs for (line, uses, write), theirs in valid if write == "pass"}
    counts: dict[str, Counter[str]] = {"change": Counter(), "do not change": Counter()}
    for ((line, uses, write), theirs), ours in zip(valid, actual, strict=True):
        found = verdict(theirs, ours)
        counts["do not change" if theirs == unwritten[line, uses] else "change"][found] += 1
        if found in ("differs", "fails") or (options.verbose and found != "agrees"):
            print(f"{found}: {line}, after {uses} uses: {write}")
            print(f"  expected {theirs!s:.150}\n  got      {ours!s:.150}")
    for effect, count in counts.items():
        parts = ", ".join(f"{number} {found}" for found, number in count.most_common())
        print(f"{count.total()} writes that {effect} Paddle's result: {parts}")
    return int(any(count["differs"] or count["fails"] for count in counts.values()))
