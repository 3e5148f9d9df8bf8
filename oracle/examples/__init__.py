"""Runs the examples in the installed Paddle's docstrings under Paddle and Sotto, and compares.

What an example prints, evaluates and assigns is noted statement by statement. Paddle runs it with
two seeds, and what differs between those is compared by shape and dtype only. Each example is left
in build/oracle/examples as a program, beside Paddle's notes. The run fails if one is silently
wrong, or stops with an error other than a named refusal.
"""

import argparse
import collections
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from examples import compare, sources

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
CACHE = BUILD / "oracle" / "examples"

ARBITRARY = {
    "paddle.Tensor.data_ptr-0": "prints an address",
    "paddle.Tensor.argsort-0": "the order of ties in an unstable sort",
    "paddle.Tensor.isin-0": "it breaks the promise of assume_unique on purpose",
    "paddle.Tensor.median-0": "which of equal elements gives the index",
    "paddle.Tensor.pca_lowrank-0": "rounding decides the sign of a null vector",
    "paddle.nn.FractionalMaxPool3D-0": "its cells are random, and two seeds agree by chance",
    "paddle.nn.functional.fractional_max_pool3d-0": "the same",
    "paddle.nn.functional.hsigmoid_loss-0": "a label is no class, so Paddle reads past the weight",
}
OUTCOMES = ("skipped", "agree", "unsupported", "error", "silently-wrong")
FAILURES = ("error", "silently-wrong")


def recorded() -> list[dict[str, Any]]:
    """A row for each example, with Paddle's notes. They last until the way to make them changes."""
    recipe = b"".join((HERE / f"{name}.py").read_bytes() for name in ("sources", "notes", "record"))
    kept = CACHE / f"paddle-{hashlib.sha1(recipe).hexdigest()[:8]}.json"
    if not kept.exists():
        from examples import record

        partial = kept.with_suffix(".part")
        partial.write_text(json.dumps(record.all_examples(CACHE)))
        partial.replace(kept)
    return json.loads(kept.read_text())


def outcome_of(row: dict[str, Any]) -> tuple[str, str]:
    if reason := row["skipped"] or ARBITRARY.get(row["name"]):
        return "skipped", reason
    options = ["--threads", "1", "--python", sys.executable]
    command = [str(BUILD / "sotto"), "run", *options, str(CACHE / f"{row['name']}.py")]
    try:
        ran = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=CACHE)
    except subprocess.TimeoutExpired:
        return "error", "no end after 60 s"
    has_ended = ran.returncode == 0
    if found := compare.first_difference(row["notes"], sources.notes_in(ran.stdout), has_ended):
        return "silently-wrong", found
    if has_ended:
        return "agree", ""
    lines = ran.stderr.splitlines() or [""]
    complaints = [line for line in lines if re.match(r"[\w.]*(Error|Exception)", line)] or lines
    return "unsupported" if ran.returncode == 3 else "error", complaints[-1][:200]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle examples", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="choose examples by name")
    parser.add_argument("--verbose", action="store_true", help="list the unsupported ones too")
    options = parser.parse_args(arguments)
    CACHE.mkdir(parents=True, exist_ok=True)
    counts: collections.Counter[str] = collections.Counter()
    for row in recorded():
        if re.search(options.only, row["name"]):
            outcome, detail = outcome_of(row)
            counts[outcome] += 1
            if outcome in FAILURES or (options.verbose and outcome == "unsupported"):
                print(f"{outcome}: {row['name']}: {detail}", flush=True)
    print(f"examples={counts.total()}", *[f"{name}={counts[name]}" for name in OUTCOMES])
    return int(any(counts[name] for name in FAILURES))
