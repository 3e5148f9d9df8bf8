"""Runs GraphNet's Paddle graphs, from an unmodified checkout at $REFS/GraphNet.

A graph passes if its outputs match Paddle's digest both under `sotto run` and under `sotto check
--no-paddle`, where it must be captured with no break and equal its eager run.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from digests import difference

HERE = Path(__file__).resolve().parent
SOTTO = HERE.parent.parent / "build/sotto"
SECONDS_PER_RUN = 600

# Graphs whose result under Paddle is arbitrary. They do not pass, and are no failure either.
KNOWN = {"PaddleX/FasterRCNN-ResNet50-vd-FPN/subgraph_0": "it sorts equal scores"}


def fault_of(command: list[str | Path], digest: list[dict[str, Any]]) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return f"no end after {SECONDS_PER_RUN} s"
    printed = [line for line in done.stdout.splitlines() if line.startswith("[")]
    if done.returncode or not printed:
        lines = (done.stderr + done.stdout).splitlines() or [""]
        errors = [line for line in lines if "Error" in line or "model.py" in line] or lines
        return f"exit {done.returncode}: {errors[-1].strip():.200}"
    return difference(json.loads(printed[0]), digest)


def try_graph(folder: Path, digest: list[dict[str, Any]], backend: str) -> str | None:
    driver = HERE / "driver.py"
    if fault := fault_of([SOTTO, "run", driver, folder], digest):
        return f"eager: {fault}"
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        check: list[str | Path] = [SOTTO, "check", "--no-paddle", "--backend", backend]
        if fault := fault_of([*check, "--report", report, driver, folder, "--captured"], digest):
            return f"captured: {fault}"
        findings = json.loads(report.read_text())["findings"]
    faults = [row["message"] for row in findings if row["severity"] != "note"]
    return f"captured: {faults[0]}" if faults else None


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle graphnet", description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="such as set1; by default, all")
    parser.add_argument("--only", default="", metavar="TEXT", help="graphs with this in their name")
    parser.add_argument("--backend", default="orc")
    options = parser.parse_args(arguments)
    samples = Path(os.environ.get("REFS", ""), "GraphNet/paddle_samples").resolve()
    if not os.environ.get("REFS") or not samples.is_dir():
        parser.error("set REFS to the folder that holds a checkout of GraphNet")
    sets = {path.stem: path for path in sorted(HERE.glob("*.jsonl"))}
    if unknown := [name for name in options.sets if name not in sets]:
        parser.error(f"there is no set {unknown[0]}; choose among {', '.join(sets)}")

    failures = 0
    for name in options.sets or sets:
        rows = [json.loads(line) for line in sets[name].read_text().splitlines()]
        marks = []
        for row in [row for row in rows if options.only in row["sample"]]:
            sample, start = row["sample"], time.perf_counter()
            fault = try_graph(samples / sample, row["digest"], options.backend)
            known = KNOWN.get(sample) if fault and "exit" not in fault else None
            marks.append("known" if known else "FAIL" if fault else "ok")
            outcome = known or fault or f"{time.perf_counter() - start:.1f} s"
            print(f"{marks[-1]:5} {sample:58} {outcome}", flush=True)
        print(f"{name}: {marks.count('ok')} of {len(marks)} graphs pass")
        failures += marks.count("FAIL")
    return 1 if failures else 0
