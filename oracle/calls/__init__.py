"""Runs recorded API calls on the same inputs under Paddle and under Sotto, and compares shapes,
dtypes, values and gradients. Under Sotto each call is also captured, and must equal eager."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from calls import batch, compare

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev oracle calls", description=__doc__)
    add = parser.add_argument
    add("list", nargs="?", type=Path, default=HERE / "sample.txt", help="PaddleAPITest lines")
    add("--only", metavar="REGEX", type=re.compile, default="", help="just the lines that match")
    add("--backend", choices=["orc", "gccjit", "replay"], default="orc")
    add("--cache", type=Path, default=BUILD / "oracle", help="where Paddle's results are kept")
    add("--verbose", action="store_true", help="also list rejections, known differences, breaks")
    return parser.parse_args(arguments)


def summarise(counts: Counter[str], reasons: Counter[str]) -> None:
    print()
    for verdict in compare.VERDICTS:
        print(f"{counts[verdict]:6}  {verdict}")
    for reason, count in reasons.most_common():
        print(f"{count:6}  known: {reason}")
    agreeing = counts[compare.AGREES] + counts[compare.AGREES_WIDENED]
    if accepted := sum(counts[verdict] for verdict in compare.ACCEPTED):
        print(f"{agreeing} of the {accepted} lines that Paddle accepts agree", end=" ")
        print(f"({agreeing / accepted:.1%})")


def check(lines: list[str], options: argparse.Namespace, scratch: Path) -> int:
    counts: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    cases = []
    for case in batch.prepare(BUILD / "sotto", lines, scratch):
        if "error" in case.description:
            verdict = compare.REFUSED if case.description["is_refusal"] else compare.BAD_LINE
            counts[verdict] += 1
            print(f"{verdict}: {case.line}\n    {case.description['error']}")
        else:
            cases.append(case)
    batch.run([sys.executable], cases, options.cache, scratch)
    batch.run([str(BUILD / "sotto"), "run", "--backend", options.backend], cases, scratch, scratch)
    for case in cases:
        (ours,) = batch.load(scratch / case.key)
        verdict, detail = compare.judge(case.line, ours, batch.load(options.cache / case.key))
        counts[verdict] += 1
        if verdict == compare.KNOWN:
            reasons[detail] += 1
        if verdict in (compare.DIFFERS, compare.REFUSED) or (options.verbose and detail):
            print(f"{verdict}: {case.line}\n    {detail}")
        if options.verbose and ours.get("breaks"):
            print(f"breaks: {case.line}\n    {' '.join(ours['breaks'])}")
    summarise(counts, reasons)
    return 1 if counts[compare.DIFFERS] or counts[compare.BAD_LINE] else 0


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    try:
        lines = [line.strip() for line in options.list.read_text().splitlines()]
        lines = [line for line in lines if line and line[0] != "#" and options.only.search(line)]
        if not lines:
            raise OSError(f"{options.list} has no such line")
        with tempfile.TemporaryDirectory(prefix="sotto-oracle-") as scratch:
            return check(lines, options, Path(scratch))
    except subprocess.CalledProcessError as error:
        print(f"oracle: {error.cmd[0]} cannot start:\n{error.stderr.decode()}", file=sys.stderr)
    except (OSError, ImportError, UnicodeError) as error:
        print(f"oracle: {error}", file=sys.stderr)
    return 2
