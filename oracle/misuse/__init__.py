"""Spoils good calls of layers and functionals, and compares what Paddle and Sotto make of them.

Each call of calls.txt gets other dtypes, ranks, sizes and options, one at a time. Sotto must reject
what Paddle rejects. Where Paddle gives a result, Sotto must give the same or raise an error: many
of Paddle's kernels check nothing, and read beyond their operands.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from attributes import BUILD, SHARE, paddles_results, work
from expressions import agree

HERE = Path(__file__).resolve().parent
FAULTS = ("only Paddle rejects", "results differ")

KNOWN = [
    # Paddle's CPU build lacks a kernel for a dtype that means what it seems to.
    r"(sigmoid|tanh|pad|zeropad2d|Pad2D|Upsample|nearest').*'bool'|'bool'.*'nearest'",
    r"(sequence_mask|cross_entropy).*'uint8'|margin_ranking_loss.*'int|(log|npair)_loss.*'float64'",
    # Its kernel fails on a harmless shape.
    r"sequence_mask.*, 0, |dropout\(operand\('f', \[\d\]\).*downscale",
    # The mean of a window that holds only padding is 0 or NaN there, and NaN here.
    r"avg_pool.*2, 2, 9",
]


def verdict(call: str, theirs: Any, ours: Any) -> str:
    if theirs in ("crashed", "random"):
        return "Paddle crashes or is random"
    if isinstance(ours, str):
        return "both reject" if isinstance(theirs, str) else "only Sotto rejects"
    if not isinstance(theirs, str) and agree(ours, theirs, SHARE):
        return "results agree"
    if any(re.search(pattern, call) for pattern in KNOWN):
        return "known differences"
    return FAULTS[0] if isinstance(theirs, str) else FAULTS[1]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle misuse", description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="one that has Paddle")
    parser.add_argument("--sotto", default=str(BUILD / "sotto"))
    parser.add_argument("--verbose", action="store_true", help="also list what only Sotto rejects")
    options = parser.parse_args(arguments)
    file = paddles_results(options.python, HERE / "calls.txt")
    actual = work(HERE, [options.sotto, "run"], file)
    counts: Counter[str] = Counter()
    for ((call,), theirs), ours in zip(json.loads(file.read_text()), actual, strict=True):
        found = verdict(call, theirs, ours)
        counts[found] += 1
        if found in FAULTS or (options.verbose and found == "only Sotto rejects"):
            print(f"{found}: {call}\n  expected {theirs!s:.150}\n  got      {ours!s:.150}")
    for found, count in counts.most_common():
        print(f"{count:6}  {found}")
    return int(any(counts[fault] for fault in FAULTS))
