"""Runs files of Paddle's SOT test suite under Sotto, and prints the failures and the totals.

Each file gets a process of its own, as it does in Paddle's CI. A file that cannot be imported, or
that does not finish, fails all the tests that it has not reported.
"""

import argparse
import ast
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERDICT = re.compile(r"  (ok|skip|FAIL|LACKS) +(\S+)")
ERROR = re.compile(r"\s*([\w.]*(?:Error|Exception)\b.*)")
OUTCOMES = {"ok": "passed", "skip": "skipped", "FAIL": "failed", "LACKS": "failed"}


@dataclass
class Result:
    outcome: str = "failed"
    reason: str = ""


def tests_in(path: Path) -> list[str]:
    """The test methods that the file defines, by reading it."""
    classes = [node for node in ast.parse(path.read_text()).body if isinstance(node, ast.ClassDef)]
    return [
        f"{case.name}.{method.name}"
        for case in classes
        for method in case.body
        if isinstance(method, ast.FunctionDef) and method.name.startswith("test")
    ]


def output_of(command: list[str], folder: Path, seconds: float) -> str:
    try:
        done = subprocess.run(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return f"TimeoutError: not finished after {seconds:g} s"
    text = done.stdout.decode(errors="replace")
    return text if done.returncode >= 0 else f"SignalError: killed by signal {-done.returncode}"


def results_in(output: str, expected: list[str]) -> dict[str, Result]:
    results: dict[str, Result] = {}
    current = whole_file = Result(reason="it was not run")
    for line in output.splitlines():
        if verdict := VERDICT.match(line):
            current = results[verdict[2]] = Result(OUTCOMES[verdict[1]])
        elif error := ERROR.match(line):
            current.reason = error[1]
    return {name: whole_file for name in expected} | results


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="test/sot in a checkout of Paddle")
    parser.add_argument("list", type=Path, help="a file that names one test file on each line")
    parser.add_argument("--backend", default="orc", choices=["orc", "gccjit", "replay"])
    parser.add_argument("--sotto", type=Path, default=ROOT / "build" / "sotto", help="the program")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for each file")
    parser.add_argument("--at-least", type=int, help="passes needed to exit with 0 (default: all)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    command = [str(arguments.sotto.resolve()), "test", "--backend", arguments.backend]
    totals: Counter[str] = Counter()
    for file in arguments.list.read_text().split():
        expected = tests_in(arguments.folder / file)
        output = output_of([*command, file], arguments.folder, arguments.timeout)
        for name, result in results_in(output, expected).items():
            totals[result.outcome] += 1
            if result.outcome != "passed":
                print(f"{result.outcome:8}{file} {name}\n        {result.reason}".rstrip())
    print(
        f"{arguments.backend}: {totals['passed']} of {totals.total()} passed, "
        f"{totals['failed']} failed, {totals['skipped']} skipped"
    )
    needed = (
        totals.total() - totals["skipped"] if arguments.at_least is None else arguments.at_least
    )
    return 0 if totals["passed"] >= needed else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        print(f"sot_suite: {error}", file=sys.stderr)
        sys.exit(2)
