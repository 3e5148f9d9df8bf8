"""Compares the verdicts of `sotto check` with Paddle's, on layers, losses and post-processors of
the checkouts under $REFS. It fails on a false pass, or over 3% of false alarms and unknowns.

The classes were drawn at random, without near-duplicates, large models and what fails eagerly.
The arguments are model-written, or guessed from the parameters' names by a model-written script.
sets.py has the format. A set's figures tell of new code only until Sotto is changed to fit it.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import reach

from layers import sets

HERE = Path(sets.HERE)
WORK = reach.ROOT / "build/oracle/layers"
SECONDS_PER_CHECK = 120
MOST_FALSE_ALARMS = 0.03

RIGHT = "right"
FALSE_PASS = "false pass"
RULES_ALARM = "false alarm, from Paddle's rules"
OWN_ALARM = "false alarm, Sotto's own break"
UNKNOWN = "unknown"
CANNOT_RUN = "Sotto cannot run it"
MISMATCH = "mismatch"
OUTCOMES = [RIGHT, FALSE_PASS, RULES_ALARM, OWN_ALARM, UNKNOWN, CANNOT_RUN, MISMATCH]


@dataclass
class Truth:
    verdict: str  # whole, break, fallback, skip or raises: whichever happens first
    translations: int
    first: str = ""  # the innermost line of the repository at which it does


@dataclass
class Check:
    code: int
    report: dict[str, Any]
    stderr: str

    def findings(self, severity: str) -> list[dict[str, Any]]:
        return [each for each in self.report.get("findings", []) if each["severity"] == severity]

    def outcome(self, truth: Truth) -> str:
        is_whole = truth.verdict == "whole"
        if self.code == 0:
            return RIGHT if is_whole else FALSE_PASS
        if self.code == 1 and self.report:
            codes = {each["code"] for each in self.findings("error")} - {"paddle-unknown"}
            by_rules = any(code.startswith("paddle-") for code in codes)
            return RIGHT if not is_whole else RULES_ALARM if by_rules else OWN_ALARM
        if self.code == 2 and {each["code"] for each in self.findings("no verdict")} == {
            "paddle-unknown"
        }:
            return UNKNOWN
        return MISMATCH if self.code == 4 else CANNOT_RUN

    def first_finding(self) -> str:
        found = self.findings("error" if self.code in (1, 4) else "no verdict")
        if not found:
            return "passes" if self.code == 0 else reach.last_line(self.stderr)
        first = min(found, key=lambda each: each["code"] == "paddle-unknown")
        file = first["file"].removeprefix(os.environ["REFS"] + "/")
        return f"{file}:{first['line']}: {first['code']}: {first['message']}"


def truth_file(set_name: str) -> Path:
    return HERE / "truth" / f"{set_name}.txt"


def read_truths(set_name: str) -> dict[str, Truth]:
    file = truth_file(set_name)
    rows = [line.split() for line in file.read_text().splitlines()] if file.exists() else []
    return {name: Truth(verdict, int(count), *first) for name, verdict, count, *first in rows}


def write_truths(set_name: str, truths: dict[str, Truth]) -> None:
    rows = [(case.name, truths[case.name]) for case in sets.read(set_name) if case.name in truths]
    lines = [f"{name} {each.verdict} {each.translations} {each.first}" for name, each in rows]
    truth_file(set_name).write_text("".join(line.rstrip() + "\n" for line in lines))


def environment() -> dict[str, str]:
    """Nothing is written into the checkouts, and yet CPython keeps its bytecode between runs."""
    return os.environ | {
        "MIN_GRAPH_SIZE": "0",
        "OMP_NUM_THREADS": "1",
        "PYTHONPYCACHEPREFIX": str(reach.WORK / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
        "NUMBA_CACHE_DIR": str(reach.WORK / "numba"),
    }


def record(set_name: str, names: list[str], python: str) -> bool:
    WORK.mkdir(parents=True, exist_ok=True)
    details, log = WORK / f"{set_name}.jsonl", WORK / f"{set_name}.log"
    details.write_text("")
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as output:
        subprocess.run(
            [python, HERE / "worker.py", details, *names],
            cwd=scratch,
            env=environment() | {"PYTHONPATH": str(HERE.parent / "verdicts")},
            stdout=output,
            stderr=output,
        )
    rows = [json.loads(line) for line in details.read_text().splitlines()]
    taken = {row["name"]: Truth(row["verdict"], row["translations"], row["first"]) for row in rows}
    write_truths(set_name, read_truths(set_name) | taken)
    counts = Counter(truth.verdict for truth in taken.values())
    print(f"{set_name}: {dict(counts.most_common())}; every break and fallback is in {details}")
    if missing := [name for name in names if name not in taken]:
        print(f"Paddle gave no result for {', '.join(missing)}; see {log}")
    return not missing


def check(name: str, sotto: Path, python: str) -> Check:
    options = ["--paddle", "--backend", "replay", "--format", "json", "--threads", "1"]
    command = [str(sotto), "check", *options, "--python", python, str(HERE / "driver.py"), name]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            done = subprocess.run(
                command,
                cwd=scratch,
                env=environment(),
                capture_output=True,
                text=True,
                errors="replace",
                timeout=SECONDS_PER_CHECK,
            )
        except subprocess.TimeoutExpired:
            return Check(-1, {}, f"no end after {SECONDS_PER_CHECK} s")
    has_report = done.returncode >= 0 and done.stdout.startswith("{")
    return Check(done.returncode, json.loads(done.stdout) if has_report else {}, done.stderr)


def compare(set_name: str, names: list[str], options: argparse.Namespace) -> bool:
    truths, outcomes, counts = read_truths(set_name), Counter[tuple[str, bool]](), []
    if missing := [name for name in names if name not in truths]:
        sys.exit(f"there is no truth for {missing[0]}; take it with --record")
    for name in names:
        truth, ours = truths[name], check(name, options.sotto, options.python)
        outcome, count = ours.outcome(truth), ours.report.get("paddle_translations")
        outcomes[outcome, truth.verdict == "whole"] += 1
        if truth.verdict == "whole" and count is not None and ours.code in (0, 1):
            counts.append(count == truth.translations)
            outcome = "wrong count" if outcome == RIGHT and not counts[-1] else outcome
        if outcome != RIGHT or options.verbose:
            predicted = "" if count is None else f", {count} translations"
            print(f"{outcome}: {name}")
            print(f"    Paddle: {truth.verdict}, {truth.translations} translations {truth.first}")
            print(f"    Sotto:  exit {ours.code}{predicted}: {ours.first_finding()}", flush=True)

    wholes = sum(truths[name].verdict == "whole" for name in names)
    print(f"\n{set_name:36}  all  Paddle captures whole  it does not")
    rows = [(each, outcomes[each, True], outcomes[each, False]) for each in OUTCOMES]
    for label, whole, other in [("cases", wholes, len(names) - wholes), *rows]:
        print(f"{label:36}{whole + other:5}{whole:23}{other:13}")
    if counts:
        print(f"Where Paddle captures whole, the count is right for {sum(counts)} of {len(counts)}")
    totals = {label: whole + other for label, whole, other in rows}
    doubts = totals[RULES_ALARM] + totals[OWN_ALARM] + totals[UNKNOWN]
    return not totals[FALSE_PASS] + totals[MISMATCH] and doubts <= MOST_FALSE_ALARMS * len(names)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle layers", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="such as set1; by default, all")
    parser.add_argument("--only", default="", metavar="REGEX", help="cases with this in their name")
    parser.add_argument("--verbose", action="store_true", help="list the right cases too")
    parser.add_argument("--record", action="store_true", help="only retake Paddle's verdicts")
    parser.add_argument("--python", help="by default, the one of ./dev oracle reach")
    parser.add_argument("--sotto", type=Path, default=reach.SOTTO, metavar="PATH")
    options = parser.parse_args(arguments)
    if not os.path.isdir(os.environ.get("REFS", "")):
        parser.error("set REFS to the folder that holds the checkouts")
    os.environ["REFS"] = os.path.realpath(os.environ["REFS"])
    if unknown := [name for name in options.sets if name not in sets.set_names()]:
        parser.error(f"there is no set {unknown[0]}; choose among {', '.join(sets.set_names())}")
    if options.python and not os.path.isfile(options.python):
        parser.error(f"there is no Python at {options.python}")
    chosen = {
        set_name: [case.name for case in sets.read(set_name) if re.search(options.only, case.name)]
        for set_name in options.sets or sets.set_names()
    }
    if not any(chosen.values()):
        parser.error(f"no case has {options.only} in its name")
    options.sotto = options.sotto.resolve()
    options.python = os.path.abspath(
        options.python or reach.make_environment(HERE.parent / "reach")
    )
    passed = [
        record(name, names, options.python) if options.record else compare(name, names, options)
        for name, names in chosen.items()
        if names
    ]
    return 0 if all(passed) else 1
