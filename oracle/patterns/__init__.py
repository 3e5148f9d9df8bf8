"""Compares `re` with CPython's, on ordinary patterns and on generated ones.

Each pattern is compiled and then used in every way on several texts. An error must have the same
class, message and position. What Sotto refuses by name is counted apart.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .cases import generated, ordinary

HERE = Path(__file__).resolve().parent
SOTTO = HERE.parent.parent / "build/sotto"


def answers(command: list[str], *arguments: str) -> list[str]:
    whole = [*command, str(HERE / "worker.py"), *arguments]
    done = subprocess.run(whole, capture_output=True, text=True)
    if done.returncode not in (0, 3):  # 3 follows a refusal
        raise SystemExit(f"{command[0]} ended with code {done.returncode}:\n{done.stderr}")
    return done.stdout.splitlines()


def first_difference(expected: str, found: str) -> str:
    pairs = zip(expected.split("\t"), found.split("\t"), strict=False)
    wanted, got = next(((a, b) for a, b in pairs if a != b), (expected, found))
    return f"  CPython: {wanted:.300}\n  Sotto:   {got:.300}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle patterns", description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="patterns to generate")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    cases = [*ordinary(), *generated(options.count, options.seed)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cases"
        path.write_text("".join(f"{case!a}\n" for case in cases))
        expected = answers([sys.executable], str(path), "--timed")
        found = answers([str(SOTTO), "run"], str(path))
    refusals: Counter[str] = Counter()
    differences = 0
    for case, wanted, got in zip(cases, expected, found, strict=True):
        if refusal := next((it for it in (wanted, got) if it.startswith("refused")), None):
            refusals[refusal] += 1
        elif got != wanted:
            differences += 1
            print(f"differs: {case[0]!a}, flags {case[1]}\n{first_difference(wanted, got)}")
    for refusal, count in refusals.most_common():
        print(f"{count} {refusal}")
    same = len(cases) - differences - refusals.total()
    print(f"of {len(cases)} patterns, {same} behave as under CPython and {differences} differ")
    return 1 if differences else 0
