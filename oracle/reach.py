"""Runs drivers that build a model as its repository does, on unmodified checkouts under $REFS.

A driver passes if `sotto run` prints the line that it prints last under Paddle, and `sotto check`
ends in a verdict with no mismatch. docs/development.md describes the folder of drivers.
"""

import argparse
import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SOTTO = ROOT / "build/sotto"
WORK = ROOT / "build/oracle/reach"
SECONDS_PER_RUN = 600
SECONDS_PER_LOOK = 0.01


@dataclass
class Driver:
    name: str
    file: Path
    entry: dict[str, Any]  # its row of expected.json

    def printed_its_line(self, stdout: str) -> bool:
        # A repository's own script logs the time before each line.
        line, wanted = last_line(stdout), self.entry["last_line"]
        return line.endswith(wanted) if "script" in self.entry else line == wanted


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    seconds: float
    kibibytes: int

    def ending(self) -> str:
        if self.seconds >= SECONDS_PER_RUN:
            return f"no end after {SECONDS_PER_RUN} s"
        return f"exit {self.code}" if self.code >= 0 else signal.Signals(-self.code).name


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def peak_of_family(pid: int) -> int:
    """The sum, in KiB, of the peak memory of a process and of each of its living descendants."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        tasks = Path(f"/proc/{pid}/task").iterdir()
        children = [child for task in tasks for child in (task / "children").read_text().split()]
    except (FileNotFoundError, ProcessLookupError):  # It has just ended, or one of its threads has.
        return 0
    own = sum(int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM:"))
    return own + sum(peak_of_family(int(child)) for child in children)


def measure(command: list[str], folder: Path, environment: dict[str, str]) -> Run:
    """The kernel tells only the peak of the largest process, so a thread watches for their sum."""
    with (
        tempfile.TemporaryFile("w+", errors="replace") as out,
        tempfile.TemporaryFile("w+", errors="replace") as err,
    ):
        start, has_ended, peaks = time.perf_counter(), threading.Event(), [0]
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )

        def watch() -> None:
            while not has_ended.wait(SECONDS_PER_LOOK):
                peaks.append(peak_of_family(process.pid))
                if time.perf_counter() - start > SECONDS_PER_RUN:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(process.pid, signal.SIGKILL)

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        has_ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        peak = max(usage.ru_maxrss, *peaks)
        return Run(process.returncode, out.read(), err.read(), seconds, peak)


def run(launcher: list[str], driver: Driver, refs: Path) -> Run:
    """Nothing is written into the checkouts, and yet CPython keeps its bytecode between runs."""
    environment = os.environ | {
        "REFS": str(refs),
        "MIN_GRAPH_SIZE": "0",
        "PYTHONPYCACHEPREFIX": str(WORK / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
        "NUMBA_CACHE_DIR": str(WORK / "numba"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        words = driver.entry.get("arguments", [])
        arguments = [Template(word).substitute(REFS=refs, OUT=scratch) for word in words]
        folder = refs / driver.entry["folder"] if "folder" in driver.entry else Path(scratch)
        return measure([*launcher, str(driver.file), *arguments], folder, environment)


def fault_of_run(driver: Driver, done: Run) -> str | None:
    if done.code != 0:
        lines = [line for line in done.stderr.splitlines() if line.strip()]
        errors = [line for line in lines if not line.startswith(("sotto: ", " "))] or lines
        return f"{done.ending()}: {errors[-1] if errors else 'it printed no error'}"
    if not driver.printed_its_line(done.stdout):
        return f"printed {last_line(done.stdout)!r}, not {driver.entry['last_line']!r}"
    return None


def fault_of_check(done: Run, report: dict[str, Any]) -> str | None:
    if done.code in (0, 1) and report.get("mismatches") == 0:
        return None
    for finding in report.get("findings", []):
        if finding["severity"] == "no verdict" or finding["code"] == "mismatch":
            return f"{done.ending()}: {finding['file']}:{finding['line']}: {finding['message']}"
    return f"{done.ending()}: {last_line(done.stderr)}"


def check(driver: Driver, refs: Path, python: str) -> tuple[Run, dict[str, Any]]:
    captures = [f"--capture={name}" for name in driver.entry.get("capture", [])]
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        options = ["--python", python, "--backend", "orc", "--report", str(report), *captures]
        done = run([str(SOTTO), "check", *options], driver, refs)
        return done, json.loads(report.read_text()) if report.exists() else {}


def cost(done: Run) -> str:
    return f"{done.seconds:6.2f} s {done.kibibytes // 1024:5} MiB"


def try_driver(
    driver: Driver, refs: Path, python: str, pairs: list[tuple[Run, Run]] | None
) -> tuple[bool, str]:
    """Whether it passes, and the rest of its row. Adds Sotto's run and Paddle's to `pairs`."""
    if fault := fault_of_run(driver, run([str(SOTTO), "run", "--python", python], driver, refs)):
        return False, f"run: {fault}"
    ours, report = check(driver, refs, python)
    if fault := fault_of_check(ours, report):
        return False, f"check: {fault}"
    row = f"exit {ours.code} {report['translations']:4} translations"
    if pairs is None:
        return True, row
    run([python], driver, refs)  # This warms the caches, as `sotto run` did.
    theirs = run([python], driver, refs)
    if fault := fault_of_run(driver, theirs):
        return False, f"Paddle: {fault}"
    pairs.append((ours, theirs))
    return True, f"{row}   Sotto {cost(ours)}   Paddle {cost(theirs)}"


def print_ratios(pairs: list[tuple[Run, Run]]) -> None:
    speed = statistics.geometric_mean(theirs.seconds / ours.seconds for ours, theirs in pairs)
    shares = [ours.kibibytes / theirs.kibibytes for ours, theirs in pairs]
    print(
        f"In geometric mean over {len(pairs)}, sotto check is {speed:.1f} times as fast as Paddle, "
        f"in {statistics.geometric_mean(shares):.2f} of its memory (at worst {max(shares):.2f})"
    )


def make_environment(folder: Path) -> str:
    """Gives the Python of a virtual environment that holds what the drivers in `folder` need."""
    lists = sorted(folder.glob("requirements*.txt"), key=lambda path: "no-deps" in path.name)
    wanted = "".join(path.read_text() for path in lists)
    home = WORK / "venv"
    python, stamp = str(home / "bin/python"), home / "installed.txt"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing the drivers' packages in {home}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        for path in lists:
            options = ["--no-deps"] if "no-deps" in path.name else []
            subprocess.run([python, "-m", "pip", "install", "-q", *options, "-r", path], check=True)
        stamp.write_text(wanted)
    return python


def read_drivers(folder: Path, refs: Path) -> dict[str, Driver]:
    drivers = [
        Driver(Path(key).stem, refs / row["script"] if "script" in row else folder / key, row)
        for key, row in json.loads((folder / "expected.json").read_text()).items()
    ]
    return {driver.name: driver for driver in drivers}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle reach", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, every driver")
    parser.add_argument("--drivers", type=Path, default=ROOT / "oracle/reach", metavar="FOLDER")
    parser.add_argument("--python", help="by default, one made from the drivers' requirements")
    parser.add_argument("--time", action="store_true", help="compare time and memory with Paddle")
    options = parser.parse_args(arguments)
    folder, refs = options.drivers.resolve(), Path(os.environ.get("REFS", "")).resolve()
    if not os.environ.get("REFS") or not refs.is_dir():
        parser.error("set REFS to the folder that holds the checkouts")
    if not (folder / "expected.json").is_file():
        parser.error(f"there is no expected.json in {folder}")
    if options.python and not os.path.isfile(options.python):
        parser.error(f"there is no Python at {options.python}")
    drivers = read_drivers(folder, refs)
    timed = [name for name, driver in drivers.items() if options.time and driver.entry.get("timed")]
    names = [Path(name).stem for name in options.names] or timed or list(drivers)
    if unknown := [name for name in names if name not in drivers]:
        parser.error(f"there is no driver {unknown[0]}; choose among {', '.join(drivers)}")
    python = os.path.abspath(options.python or make_environment(folder))

    pairs: list[tuple[Run, Run]] | None = [] if options.time else None
    passed = 0
    for name in names:
        is_passed, row = try_driver(drivers[name], refs, python, pairs)
        print(f"{'ok  ' if is_passed else 'FAIL'} {name:26} {row}", flush=True)
        passed += is_passed
    print(f"{passed} of {len(names)} drivers pass")
    if pairs:
        print_ratios(pairs)
    return 0 if passed == len(names) else 1
