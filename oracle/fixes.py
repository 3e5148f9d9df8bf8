"""Runs the two cases of each fix for a Paddle finding, under Paddle and under `sotto check`.

The first must fail in both, and get that fix unless Sotto's own tracer breaks on it too. The
second must pass in both. Paddle may capture the first if Sotto only declines to predict it.
"""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

from verdicts import ROOT, Check, check, show
from verdicts.measure import Paddle, Result

TABLE = ROOT / "src/frameworks/paddle/verdict/lib/paddle_fixes.txt"


@dataclass
class Fix:
    text: str
    cases: list[str] = field(default_factory=list)  # the broken one, and then the fixed one


def read_table() -> list[Fix]:
    fixes: list[Fix] = []
    for line in TABLE.read_text().splitlines():
        mark, rest = line[:2], line[2:]
        if mark == "> ":
            fixes.append(Fix(rest))
        elif mark in ("- ", "+ "):
            fixes[-1].cases.append(rest)
        elif mark == "  ":
            fixes[-1].cases[-1] += "\n" + rest
    return fixes


def fault_of_broken(fix: Fix, result: Result, checked: Check) -> str | None:
    is_advised = fix.text in checked.output
    if result.effect == "invalid":
        return f"it fails eagerly: {result.detail}"
    if checked.verdict == "unknown" and is_advised:
        return None
    if result.effect == "pass":
        return "Paddle captures it"
    if checked.verdict != "fail":
        return f"Sotto's verdict is {checked.verdict}"
    return None if is_advised or checked.breaks_itself else "Sotto gives another fix"


def fault_of_fixed(result: Result, checked: Check) -> str | None:
    if result.effect != "pass":
        return f"Paddle's verdict is {result.effect}: {result.reason} {result.detail}"
    return None if checked.verdict == "pass" else f"Sotto's verdict is {checked.verdict}"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle fixes", description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="show what Sotto printed")
    parser.add_argument("--sotto", type=Path, default=ROOT / "build/sotto")
    options = parser.parse_args(arguments)
    sotto = options.sotto.resolve()
    fixes = read_table()
    results = Paddle(sotto.parent).measure([case for fix in fixes for case in fix.cases])
    faults = 0
    for fix in fixes:
        broken, fixed = fix.cases
        before, after = check(sotto, broken), check(sotto, fixed)
        for title, case, checked, fault in (
            ("broken", broken, before, fault_of_broken(fix, results[broken], before)),
            ("fixed", fixed, after, fault_of_fixed(results[fixed], after)),
        ):
            if fault:
                faults += 1
                show(f"{fault}, for the {title} case", case)
                print(checked.output if options.verbose else "", end="")
    print(f"{len(fixes)} fixes: {faults} of their {2 * len(fixes)} cases go wrong")
    return 1 if faults else 0
