"""Runs cases of paritybench, from an unmodified checkout at $REFS/pytorch-jit-paritybench.

A case passes if its outputs match PyTorch's digest, both eager and captured, and the agreement
check finds those two equal. One that gives other outputs with no error is wrong.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from digests import Digest, difference

HERE = Path(__file__).resolve().parent
SOTTO = HERE.parent.parent / "build/sotto"
SECONDS_PER_RUN = 300
LEAST_SHARE = 0.95
CASES_PER_FILE = 4


def outcomes(launcher: list[Any], file: Path, mode: str, indices: Any = ()) -> dict[int, Any]:
    """The driver's row for each case. One that it never reached has the run's last complaint."""
    command = [*launcher, HERE / "driver.py", file, mode, *map(str, indices)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return defaultdict(lambda: {"error": f"no end after {SECONDS_PER_RUN} s"})
    complaints = [line for line in done.stderr.splitlines() if "Error" in line] or [done.stderr]
    rows: dict[int, Any] = defaultdict(lambda: {"error": complaints[-1][:200]})
    for line in done.stdout.splitlines():
        if line.startswith('{"index"'):
            row = json.loads(line)
            rows[row["index"]] = {"mismatch": True} if done.returncode == 4 else row
    return rows


def verdict(eager: Any, captured: Any, digest: Digest) -> tuple[str, str]:
    for row in (eager, captured):
        if "error" in row:
            return "stops", row["error"]
        if (
            fault := "captured is not eager"
            if "mismatch" in row
            else difference(row["digest"], digest)
        ):
            return "WRONG", fault
    return "ok", ""


def read_set(path: Path) -> dict[str, dict[int, Digest]]:
    files: dict[str, dict[int, Digest]] = defaultdict(dict)
    for row in map(json.loads, path.read_text().splitlines()):
        files[row["file"]][row["index"]] = row["digest"]
    return files


def score(path: Path, folder: Path, options: argparse.Namespace) -> bool:
    tally: Counter[str] = Counter()
    sotto = [SOTTO, "run", "--backend", options.backend, "--python", sys.executable]
    for name, cases in read_set(path).items():
        if options.only not in name:
            continue
        eager = captured = outcomes(sotto, folder / name, "eager", cases)
        if not options.eager:
            captured = outcomes([*sotto, "--agreement"], folder / name, "captured", cases)
        for index, digest in cases.items():
            mark, why = verdict(eager[index], captured[index], digest)
            tally[mark] += 1
            if why:
                print(f"{mark:5} {name} {index}: {why}", flush=True)
    total = tally.total()
    print(f"{path.stem}: {tally['ok']} of {total} pass, {tally['WRONG']} are wrong")
    return not tally["WRONG"] and tally["ok"] >= LEAST_SHARE * total


def is_steady(first: Any, second: Any) -> bool:
    """Whether two runs under PyTorch, each with a seed of its own, gave one finite result."""
    digest = first.get("digest")
    is_finite = digest and all(math.isfinite(each["size"]) for each in digest)
    return bool(is_finite) and first == second


def draw(folder: Path, count: int, path: Path) -> None:
    """Writes a set from files that are in no other. The set's name is the seed."""
    used = {name for other in HERE.glob("*.jsonl") for name in read_set(other)}
    files = [file for file in sorted(folder.glob("test_*.py")) if file.name not in used]
    files = [file for file in files if "\nTESTCASES = " in file.read_text()]
    random.Random(path.stem).shuffle(files)
    lines: list[str] = []
    for file in files:
        first = outcomes([sys.executable], file, "eager")
        chosen = [index for index, row in first.items() if "digest" in row][:CASES_PER_FILE]
        second = outcomes([sys.executable], file, "eager", chosen) if chosen else {}
        rows = [first[index] for index in chosen if is_steady(first[index], second[index])]
        lines += [json.dumps({"file": file.name, **row}, separators=(",", ":")) for row in rows]
        count -= bool(rows)
        if not count:
            break
    path.write_text("".join(f"{line}\n" for line in lines))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle parity", description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET", help="by default, all here")
    parser.add_argument("--only", default="", metavar="TEXT", help="files with this in their name")
    parser.add_argument("--eager", action="store_true", help="leave out the captured run")
    parser.add_argument("--backend", default="orc")
    parser.add_argument("--draw", type=int, metavar="N", help="write SET from N other files")
    options = parser.parse_args(arguments)
    folder = Path(os.environ.get("REFS", ""), "pytorch-jit-paritybench/generated").resolve()
    if not os.environ.get("REFS") or not folder.is_dir():
        parser.error("set REFS to the folder that holds a checkout of pytorch-jit-paritybench")
    if options.draw:
        if len(options.sets) != 1:
            parser.error("--draw writes one SET")
        draw(folder, options.draw, options.sets[0])
        return 0
    sets = options.sets or sorted(HERE.glob("*.jsonl"))
    return 0 if all([score(path, folder, options) for path in sets]) else 1
