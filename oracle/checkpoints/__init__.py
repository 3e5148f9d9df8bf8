"""Passes checkpoints from Paddle to Sotto and back, and compares that with Paddle alone.

Each run resumes training from the files of the one before, and reads its files of every other kind.
PyTorch's files go both ways too.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

WORKER = Path(__file__).with_name("worker.py")
SOTTO = WORKER.parents[2] / "build/sotto"
SHARE = 1e-5


def run(launcher: list[Any], folder: str, read: str, write: str, worker: Path = WORKER) -> Any:
    command = [*launcher, worker, f"{folder}/{read}", f"{folder}/{write}"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def faults_with_paddle(python: str) -> int:
    paddle, sotto = [python], [SOTTO, "run", "--python", python]
    with tempfile.TemporaryDirectory() as folder:
        run(paddle, folder, "nothing", "first")
        alone = run(paddle, folder, "first", "second"), run(paddle, folder, "second", "third")
        passed = run(sotto, folder, "first", "ours"), run(paddle, folder, "ours", "back")
    faults = 0
    for title, wanted, found in zip(("to Sotto", "back to Paddle"), alone, passed, strict=True):
        share = max(abs(a - b) / b for a, b in zip(found[0], wanted[0], strict=True))
        unlike = [name for name in wanted[1] if found[1].get(name) != wanted[1][name]]
        print(f"{title}: {len(found[0])} losses are off by {share:.0e} at most;", end=" ")
        print(f"{len(wanted[1]) - len(unlike)} of {len(wanted[1])} files agree", *unlike)
        faults += len(unlike) + (not share <= SHARE)
    return faults


def faults_with_torch(python: str) -> int:
    worker, sotto = WORKER.with_name("torch_worker.py"), [SOTTO, "run", "--python", python]
    with tempfile.TemporaryDirectory() as folder:
        run([python], folder, "nothing", "first", worker)
        wanted = run([python], folder, "first", "second", worker)
        passed = [run(sotto, folder, "first", "ours", worker)]
        passed.append(run([python], folder, "ours", "back", worker))
    faults = 0
    for title, found in zip(("to Sotto", "back to PyTorch"), passed, strict=True):
        unlike = [name for name in wanted if found.get(name) != wanted[name]]
        print(f"{title}: {len(wanted) - len(unlike)} of {len(wanted)} files agree", *unlike)
        faults += len(unlike)
    return faults


def main(arguments: list[str]) -> int:
    checks = {"paddle": faults_with_paddle, "torch": faults_with_torch}
    parser = argparse.ArgumentParser(prog="./dev oracle checkpoints", description=__doc__)
    parser.add_argument("framework", nargs="?", choices=list(checks), help="by default, both")
    parser.add_argument("--python", default=sys.executable, help="one that has it")
    options = parser.parse_args(arguments)
    chosen = [options.framework] if options.framework else checks
    return 1 if sum(checks[name](options.python) for name in chosen) else 0
