"""Runs models of torchvision, timm and transformers, interpreted where pip installed them.

A model passes if its outputs match PyTorch's digest, and `sotto check` reaches the verdict that
`fullgraph=True` does. Each SET lists models, as program.py takes them.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from digests import difference

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
SECONDS_PER_RUN = 600


def run(launcher: list[str], *arguments: str) -> tuple[subprocess.CompletedProcess[str], float]:
    start, command = time.perf_counter(), [*launcher, str(HERE / "program.py"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_PER_RUN)
    return done, time.perf_counter() - start


def sotto(command: str) -> list[str]:
    return [str(BUILD / "sotto"), command, "--python", sys.executable]


def complaint(done: subprocess.CompletedProcess[str]) -> str:
    lines = (done.stdout + done.stderr).splitlines()
    grave = [line for line in lines if "Error" in line or ": error" in line or "no verdict" in line]
    return f"exit {done.returncode}: {(grave or lines or [''])[0].rpartition('-packages/')[2]:.200}"


def under_pytorch(model: str) -> tuple[list[dict[str, object]], int]:
    """Its digest, and the exit code under `fullgraph=True`. They are kept in the build folder."""
    kept = BUILD / "oracle/zoo" / f"{model}.json"
    if not kept.exists():
        digest = json.loads(run([sys.executable], model, "--digest")[0].stdout)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps([digest, run([sys.executable], model)[0].returncode]))
    digest, code = json.loads(kept.read_text())
    return digest, code


def fault_of(model: str) -> str | None:
    digest, code = under_pytorch(model)
    eager = run(sotto("run"), model, "--digest")[0]
    if eager.returncode:
        return f"run: {complaint(eager)}"
    if fault := difference(json.loads(eager.stdout), digest):
        return f"WRONG: {fault}"
    checked = run(sotto("check"), model)[0]
    return None if checked.returncode == code else f"check, not {code} but {complaint(checked)}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle zoo", description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET", help="by default, all here")
    parser.add_argument("--only", default="", metavar="TEXT", help="models with this in their name")
    parser.add_argument("--time", action="store_true", help="only time the check, and PyTorch")
    options = parser.parse_args(arguments)
    sets = options.sets or sorted(HERE.glob("*.txt"))
    models = [name for path in sets for name in path.read_text().split() if options.only in name]
    ratios, failures = [], 0
    for model in models:
        if options.time:
            (checked, ours), theirs = run(sotto("check"), model), run([sys.executable], model)[1]
            fault = complaint(checked) if checked.returncode > 1 else None
            ratios += [] if fault else [theirs / ours]
            row = fault or f"Sotto {ours:5.2f} s   PyTorch {theirs:5.2f} s {theirs / ours:5.1f}x"
        else:
            fault = fault_of(model)
            row = fault or ""
        print(f"{'FAIL' if fault else 'ok':4} {model:40} {row}", flush=True)
        failures += bool(fault)
    print(f"{len(models) - failures} of {len(models)} models pass")
    if ratios:
        print(f"In geometric mean, the check is {statistics.geometric_mean(ratios):.1f}x as fast")
    return 1 if failures else 0
