"""Scores `sotto check --confirm`, or the prediction, against what Paddle 3.3.1 was seen to do.

Each FOLDER has programs and an expected.json. By default they are tests/verdict/cases, and with
$REFS set, oracle/reach too. `--confirm` must agree on every program. The prediction may pass none
that Paddle does not capture whole, may fail or leave open one that it does in each folder, and must
have Paddle's count for 95% of those. With no FOLDER, `--confirm` must also see each event that
tests/verdict/probed.py marks.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import reach

CASES = reach.ROOT / "tests/verdict/cases"
PROBED = reach.ROOT / "tests/verdict/probed.py"
DRIVERS = reach.ROOT / "oracle/reach"
RIGHT_COUNTS = 0.95
reach.SECONDS_PER_LOOK = 1  # It looks for the peak of memory, which is of no interest here.

Report = dict[str, Any]


def check(driver: reach.Driver, refs: Path, command: list[str]) -> Report:
    captures = [f"--capture={name}" for name in driver.entry.get("capture", [])]
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        done = reach.run([*command, "--report", str(report), *captures], driver, refs)
        found = json.loads(report.read_text()) if report.exists() else {}
    return {"findings": [], "complaint": reach.last_line(done.stderr)} | found | {"exit": done.code}


def is_whole(entry: dict[str, Any]) -> bool:
    return entry["verdict"] == "whole" if "verdict" in entry else not entry["paddle_breaks"]


def count_of(entry: dict[str, Any]) -> int:
    return entry["translations"] if "verdict" in entry else entry["paddle_translations"]


def line_of(row: dict[str, Any]) -> str:
    return f"{Path(row['file']).name}:{row['line']}"


def failures(report: Report) -> list[dict[str, Any]]:
    return [it for it in report["findings"] if it["severity"] in ("error", "no verdict")]


def describe(report: Report) -> str:
    rows = [f"{line_of(it)}: {it['code']}: {it['message']}" for it in failures(report)]
    return f"exit {report['exit']}: {(rows or [report['complaint']])[0][:200]}"


def judge_confirmed(entry: dict[str, Any], report: Report) -> tuple[str, str]:
    if report["exit"] != (0 if is_whole(entry) else 1):
        return "wrong", describe(report)
    if report["paddle_translations"] != count_of(entry):
        return "wrong", f"{report['paddle_translations']} translations, not {count_of(entry)}"
    if entry.get("first"):
        first = report["paddle_events"][0]
        seen, wanted = (first["effect"], line_of(first)), (entry["verdict"], entry["first"])
        if seen != wanted or entry["first"] not in map(line_of, failures(report)):
            return "wrong", f"{seen}, not {wanted}; {describe(report)}"
    return "right", ""


def judge_predicted(entry: dict[str, Any], report: Report) -> tuple[str, str]:
    if report["exit"] not in (0, 1):
        return "unknown" if is_whole(entry) else "unknown, and not whole", describe(report)
    if not is_whole(entry):
        return ("right", "") if report["exit"] else ("false pass", entry.get("first", ""))
    if report["exit"]:
        return "false alarm", describe(report)
    count = report.get("paddle_translations", report["translations"])
    return (
        ("right", "")
        if count == count_of(entry)
        else ("miscount", f"{count}, not {count_of(entry)}")
    )


def command_for(options: argparse.Namespace, python: str) -> list[str]:
    return [str(options.sotto.resolve()), "check", "--backend=replay", f"--python={python}"]


def score(folder: Path, options: argparse.Namespace) -> bool:
    refs = Path(os.environ.get("REFS", "")).resolve()
    drivers = reach.read_drivers(folder, refs)
    chosen = [it for name, it in drivers.items() if not options.only or name in options.only]
    needs_packages = (folder / "requirements.txt").exists()
    python = options.python or (
        reach.make_environment(folder) if needs_packages else sys.executable
    )
    command = command_for(options, python)
    tally: Counter[str] = Counter()
    for driver in chosen:
        report = check(driver, refs, command if options.predicted else [*command, "--confirm"])
        kind, why = (judge_predicted if options.predicted else judge_confirmed)(
            driver.entry, report
        )
        tally[kind] += 1
        if kind != "right":
            print(f"{kind:12} {driver.name}: {why}", flush=True)
    whole = sum(is_whole(driver.entry) for driver in chosen)
    counted = whole - tally["miscount"] - tally["false alarm"] - tally["unknown"]
    kinds = ", ".join(f"{count} {kind}" for kind, count in tally.most_common())
    print(
        f"{folder.name}: {kinds}" + f"; {counted} of {whole} counts are right" * options.predicted
    )
    if not options.predicted:
        return not tally["wrong"]
    alarms = tally["false alarm"] + tally["unknown"]
    return not tally["false pass"] and alarms <= 1 and counted >= RIGHT_COUNTS * whole


def sees_each_event(options: argparse.Namespace) -> bool:
    lines = enumerate(PROBED.read_text().splitlines(), 1)
    marks = {(at, mark[1]) for at, line in lines if (mark := re.search(r"# paddle: (\S+)$", line))}
    driver = reach.Driver(PROBED.stem, PROBED, {"capture": ["Net", "Block", "NoLayer"]})
    python = options.python or sys.executable
    report = check(driver, PROBED.parent, [*command_for(options, python), "--confirm"])
    events = [(event["line"], event["effect"]) for event in report.get("paddle_events", [])]
    seen = set(events)
    for line, effect in sorted(marks ^ seen):
        print(f"{PROBED.name}:{line}: {effect} was {'not ' * ((line, effect) in marks)}seen")
    if report["exit"] != 1:
        print(f"{PROBED.name}: {describe(report)}")
    print(f"{PROBED.name}: {len(marks & seen)} of {len(marks)} marks, in {len(events)} events")
    return sorted(marks) == sorted(events) and report["exit"] == 1


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle confirm", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--predicted", action="store_true", help="score the default check")
    parser.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--python", type=os.path.abspath, help="one that has Paddle")
    parser.add_argument("--sotto", type=Path, default=reach.SOTTO)
    options = parser.parse_args(arguments)
    folders = options.folders or ([CASES, DRIVERS] if "REFS" in os.environ else [CASES])
    for folder in folders:
        if not (folder / "expected.json").is_file():
            parser.error(f"there is no expected.json in {folder}")
    passes = [score(folder.resolve(), options) for folder in folders]
    if not options.predicted and not options.folders:
        passes.append(sees_each_event(options))
    return 0 if all(passes) else 1
