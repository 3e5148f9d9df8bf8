"""Checks `sotto check` against Paddle's SOT, and learns the rules that it goes by.

The rules come from probes alone. It fails if they are stale; or if, on a corpus, `check`
passes a function that Paddle does not capture whole, or fails over 3% of those that it does.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from verdicts import cases, learn, table
from verdicts.measure import HERE, Paddle, Result

ROOT = HERE.parent.parent
RULES = ROOT / "src/frameworks/paddle/verdict/lib/paddle_rules.txt"
CORPORA = ["corpus.txt", "unseen.txt", "programs.txt"]
MOST_FALSE_ALARMS = 0.03
VERDICTS = {0: "pass", 1: "fail", 2: "unknown"}  # by exit code


@dataclass
class Check:
    verdict: str
    output: str
    translations: int
    breaks_itself: bool  # so that it fails without `--paddle` too


def run_sotto(sotto: Path, folder: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [str(sotto), arguments[0], "--backend", "replay", "--threads", "1", *arguments[1:]]
    environment = os.environ | {"PYTHONPATH": str(HERE)}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
    )


def list_probes(sotto: Path, ranks: int = 1) -> tuple[learn.Probes, dict[str, str]]:
    """The constructs of each, and the axes of what it returns."""
    with tempfile.TemporaryDirectory() as folder:
        worker = str(HERE / "sotto_worker.py")
        done = run_sotto(sotto, folder, "run", "--ranks", str(ranks), worker, "probes.json")
        # Its exit code tells nothing: many candidates need what Sotto lacks, and are dropped.
        if not Path(folder, "probes.json").exists():
            lines = [line for line in done.stderr.splitlines() if "went on after" not in line]
            sys.exit("\n".join(["the probes could not be traced:", *lines[-20:]]))
        print(*re.findall(r"(?m)^Left out.*\n", done.stderr), sep="", end="")
        found = json.loads(Path(folder, "probes.json").read_text())
    return {case: found[case][0] for case in found}, {case: found[case][1] for case in found}


def check(sotto: Path, case: str) -> Check:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.py").write_text(f"import cases\ncases.run({case!r}, captures=True)\n")
        done = run_sotto(sotto, folder, "check", "--paddle", "--report", "report.json", "case.py")
        report = json.loads(Path(folder, "report.json").read_text())
    output = done.stdout + done.stderr
    verdict = VERDICTS.get(done.returncode, "error")
    if verdict == "unknown" and "paddle-unknown" not in output:
        verdict = "error"
    breaks_itself = bool(report["breaks"] or report["fallbacks"])
    return Check(verdict, output, report["paddle_translations"], breaks_itself)


def show(title: str, case: str) -> None:
    print(f"{title}:\n    " + case.replace("\n", "\n    "))


def compare_axes(
    paddle: Paddle, probes: list[str], axes: dict[str, str], is_verbose: bool
) -> dict[str, bool]:
    """Whether Paddle leaves more open. One that is translated several times tells nothing."""
    steady = [case for case in probes if not {"n", "growing"} & set(cases.words_in(case))]
    differences = {}
    for case, result in paddle.measure(steady).items():
        if result.effect == "pass":
            differences[case] = learn.leaves_more_open(axes[case], result.detail)
            if differences[case] and is_verbose:
                show(f"Paddle returns {result.detail} for Sotto's {axes[case]} from", case)
    return differences


def update_rules(sotto: Path, paddle: Paddle, writes: bool, is_verbose: bool) -> bool:
    probes, axes = list_probes(sotto)
    results = paddle.measure(list(probes))
    telling = [case for case in probes if "." in axes[case] and results[case].effect == "pass"]
    on_ranks, _ = list_probes(sotto, ranks=2)
    probes |= on_ranks
    results |= Paddle(sotto.parent, "ranks_worker.py").measure(list(on_ranks))
    rules = learn.learn(probes, results)
    differences = compare_axes(Paddle(sotto.parent, "axes_worker.py"), telling, axes, is_verbose)
    learn.learn_doubts(rules, probes, differences)
    for construct, case in rules.mixed.items() if is_verbose else ():
        show(f"`{construct}` passes elsewhere, but not in", case)
    for case in rules.unclear if is_verbose else ():
        show("no construct explains the failure of", case)
    measured = sum(result.effect != "invalid" for result in results.values())
    print(
        f"{measured} probes give {len(rules.passing)} constructs that pass "
        f"and {len(rules.failing)} that fail, {len(rules.mixed)} of them only sometimes"
    )
    passing = {each: ("pass", table.DOUBT * (each in rules.doubtful)) for each in rules.passing}
    text = table.as_table(passing | rules.failing, paddle.version)
    if text == RULES.read_text():
        return True
    if writes:
        RULES.with_suffix(".new").write_text(text)
        RULES.with_suffix(".new").replace(RULES)
    print(f"{RULES} " + ("has changed: build again" if writes else "is stale: run with --learn"))
    return writes


def judge(case: str, check: Check, result: Result) -> str:
    found = result.translations if result.effect == "pass" else None
    is_stale = "\nexpected = " in case and not case.endswith(f"\nexpected = {found}")
    if result.effect == "invalid" or check.verdict == "error" or is_stale:
        return "invalid"
    if result.effect != "pass":
        return {"pass": "missed", "fail": "caught", "unknown": "unknown, fails"}[check.verdict]
    return {"pass": "passed", "fail": "false alarm", "unknown": "unknown, passes"}[check.verdict]


def score(sotto: Path, paddle: Paddle, corpus: Path, is_verbose: bool) -> bool:
    results = paddle.measure(cases.read(str(corpus)))
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = list(pool.map(partial(check, sotto), results))
    for (case, result), checked in zip(results.items(), checks, strict=True):
        judgement = judge(case, checked, result)
        is_misnamed = judgement == "caught" and result.reason not in checked.output
        tally[judgement] += 1
        tally["misnamed"] += is_misnamed
        tally["own"] += judgement == "false alarm" and checked.breaks_itself
        tally[f"same count {result.effect == 'pass'}"] += (
            checked.translations == result.translations
        )
        if judgement == "passed" and checked.translations != result.translations:
            show(f"{checked.translations} translations, for Paddle's {result.translations}", case)
        if judgement not in ("passed", "caught") or (is_verbose and is_misnamed):
            show(f"{judgement} (Paddle: {result.effect} {result.reason})", case)
            print(checked.output + result.detail if is_verbose else "", end="")

    whole = sum(result.effect == "pass" for result in results.values())
    broken = len(results) - whole
    used = {row for result in results.values() for row in result.rows}
    print(
        f"{corpus.name}: {len(results)} functions, reaching {len(used)} of the "
        f"{len(paddle.rows)} handlers of Paddle's dispatcher\n"
        f"  Paddle captures {whole} whole: {tally['passed']} pass, {tally['false alarm']} false "
        f"alarms ({tally['own']} from Sotto's own breaks), {tally['unknown, passes']} unknown\n"
        f"  Paddle fails on {broken}: {tally['caught']} caught ({tally['misnamed']} without "
        f"Paddle's reason), {tally['missed']} missed, {tally['unknown, fails']} unknown\n"
        f"  translate_count equals Paddle's on {tally['same count True']} of the {whole}, "
        f"and on {tally['same count False']} of the {broken}"
    )
    if is_verbose:
        print("  handlers not reached:", *sorted(set(paddle.rows) - used))
    is_sound = tally["missed"] == tally["invalid"] == 0
    return is_sound and tally["false alarm"] <= MOST_FALSE_ALARMS * whole


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle verdicts", description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, help="score only these files of cases")
    parser.add_argument("--learn", action="store_true", help="only write the rules")
    parser.add_argument("--verbose", action="store_true", help="show why, for each disagreement")
    parser.add_argument("--sotto", type=Path, default=ROOT / "build/sotto")
    options = parser.parse_args(arguments)
    sotto = options.sotto.resolve()
    paddle = Paddle(sotto.parent)
    passes = []
    if options.learn or not options.corpora:
        passes.append(update_rules(sotto, paddle, options.learn, options.verbose))
    for corpus in () if options.learn else options.corpora or [HERE / each for each in CORPORA]:
        passes.append(score(sotto, paddle, corpus, options.verbose))
    return 0 if all(passes) else 1
