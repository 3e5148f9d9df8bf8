"""Runs repositories' own training scripts, unmodified, from the checkouts under $REFS.

Paddle trains for a few steps and saves. From that checkpoint Paddle and `sotto check` each go on,
with evaluation and saving. A job passes if the check ends in a verdict with no mismatch, and the
losses that the two runs log agree. jobs.toml has the jobs.
"""

import argparse
import json
import math
import os
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import reach

from trainers import data

WORK = reach.ROOT / "build/oracle/trainers"
# Rounding grows with each step, as it does between two of Paddle's own thread counts.
FIRST_SHARE, LATER_SHARE = 1e-4, 2e-2


@dataclass
class Job:
    name: str
    row: dict[str, Any]
    common: dict[str, Any]  # to the jobs of its repository
    refs: Path

    def words(self, *stages: str) -> list[str]:
        """The flags, and then the options, of which a later one overrides an earlier one."""
        tables = [
            each.get(key, {}) for key in ("always", *stages) for each in (self.common, self.row)
        ]
        flags = [word for table in tables for word in table.get("flags", "").split()]
        lines = [line.strip() for table in tables for line in table.get("options", "").splitlines()]
        each = self.common.get("before_each", [])
        options = [word for line in lines if line for word in (*each, line)]
        return [*flags, *self.common.get("before_all", []), *options]

    def run(self, launcher: list[str], *stages: str) -> reach.Run:
        """It writes only in the folder of its last stage, which is also its home."""
        folder = WORK / self.name / stages[-1]
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        checkout = self.refs / self.row["repository"]
        places = {"DATA": WORK / "data", "OUT": folder, "FROM": folder.parent / "start"}
        places |= {"CHECKOUT": checkout, "CONFIG": checkout / self.row["config"]}
        environment = os.environ | {
            "HOME": str(folder),
            "MIN_GRAPH_SIZE": "0",
            "NO_ALBUMENTATIONS_UPDATE": "1",
            "NUMBA_CACHE_DIR": str(reach.WORK / "numba"),
            "PYTHONPATH": str(checkout),
            "PYTHONPYCACHEPREFIX": str(reach.WORK / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        words = [Template(word).substitute(places) for word in self.words(*stages)]
        done = reach.measure([*launcher, f"{checkout}/tools/train.py", *words], folder, environment)
        (folder / "log.txt").write_text(done.stdout + done.stderr)
        return done

    def losses(self, done: reach.Run) -> list[float]:
        return [float(it) for it in re.findall(self.common["loss"], done.stdout + done.stderr)]


def paddles_losses(job: Job, python: str) -> list[float] | str:
    """Kept until the job changes."""
    kept, key = WORK / job.name / "paddle.json", [job.row["config"], *job.words("resume")]
    if kept.exists() and json.loads(kept.read_text())["key"] == key:
        return json.loads(kept.read_text())["losses"]
    for stage in ("start", "resume"):
        done = job.run([python], stage)
        if done.code:
            return f"{done.ending()}: {reach.last_line(done.stderr)}"
    kept.write_text(json.dumps({"key": key, "losses": job.losses(done)}))
    return job.losses(done)


def try_job(job: Job, python: str) -> tuple[bool, str]:
    theirs = paddles_losses(job, python)
    if isinstance(theirs, str):
        return False, f"Paddle: {theirs}"
    file = WORK / job.name / "check/report.json"
    launcher = [str(reach.SOTTO), "check", "--python", python, "--report", str(file)]
    done = job.run(launcher, "resume", "check")
    report = json.loads(file.read_text()) if file.exists() else {}
    if fault := reach.fault_of_check(done, report):
        return False, fault
    ours = job.losses(done)
    if not ours or len(ours) != len(theirs):
        return False, f"it logged the losses {ours}, and Paddle {theirs}"
    shares = [abs(a - b) / abs(b) for a, b in zip(ours, theirs, strict=True)]
    row = f"exit {done.code} {report['translations']:3} translations {done.seconds:4.0f} s"
    row += f"   {len(ours)} losses, off by {shares[0]:.0e} at first and {max(shares):.0e} at most"
    first = LATER_SHARE if job.row.get("has_dropout") else FIRST_SHARE
    is_close = shares[0] <= first and max(shares) <= LATER_SHARE
    return is_close and not any(map(math.isnan, shares)), row


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle trainers", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, every job")
    parser.add_argument("--jobs", type=Path, default=Path(__file__).with_name("jobs.toml"))
    parser.add_argument("--python", help="by default, the one that `reach` makes")
    options = parser.parse_args(arguments)
    refs, table = (
        Path(os.environ.get("REFS", "")).resolve(),
        tomllib.loads(options.jobs.read_text()),
    )
    if not os.environ.get("REFS") or not refs.is_dir():
        parser.error("set REFS to the folder that holds the checkouts")
    names = options.names or list(table["jobs"])
    if unknown := [name for name in names if name not in table["jobs"]]:
        parser.error(f"there is no job {unknown[0]}; choose among {', '.join(table['jobs'])}")
    python = os.path.abspath(options.python or reach.make_environment(reach.ROOT / "oracle/reach"))
    data.write(WORK / "data")
    passed = 0
    for name in names:
        row = table["jobs"][name]
        is_passed, text = try_job(Job(name, row, table[row["repository"]], refs), python)
        print(f"{'ok  ' if is_passed else 'FAIL'} {name:20} {text}", flush=True)
        passed += is_passed
    print(f"{passed} of {len(names)} jobs pass; their logs are in {WORK}")
    return 0 if passed == len(names) else 1
