"""Scores `sotto check` against what `torch.compile(fullgraph=True)` does to the same programs.

Each FILE holds cases, as _programs.py describes them; by default those are all in oracle/dynamo.
A FILE that ends in .jsonl lists cases of paritybench, which must be checked out under $REFS.
The check may pass nothing that Dynamo refuses, and may fail or leave open 3% of the cases.
`--confirm` must agree on every verdict and every count. With no FILE, it must also see each event
that tests/verdict/probed_torch.py marks, which is all that `--only probed_torch` does.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from . import _programs
from ._real import ENVIRONMENT, Real, Result

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
PROBED = HERE.parent.parent / "tests/verdict/probed_torch.py"
MOST_ALARMS = 0.03
SECONDS_PER_CHECK = 120
MISSES = ("false pass", "false alarm", "unknown", "gap", "failed", "miscount")

Report = dict[str, Any]


def check(program: str, options: argparse.Namespace, *more: str) -> Report:
    command = [str(options.sotto.resolve()), "check", "--backend=replay", "--format=json"]
    command += [f"--python={sys.executable}", *["--confirm"] * options.confirm, *more, "case.py"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.py").write_text(program)
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=os.environ | ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=SECONDS_PER_CHECK,
            )
        except subprocess.TimeoutExpired:
            return {"findings": [], "exit_code": None, "complaint": "it did not end"}
    report = json.loads(done.stdout) if done.stdout.rstrip().endswith("}") else {"findings": []}
    complaint = done.stderr.rstrip().rpartition("\n")[2]
    return report | {"exit_code": done.returncode, "complaint": complaint}


def judge(real: Result, report: Report) -> tuple[str, str]:
    """One of MISSES, or "right"; and what the check said."""
    code, count = report["exit_code"], report.get("dynamo_translations")
    gravest = "error" if code in (1, 4) else "no verdict"
    findings = [it for it in report["findings"] if it["severity"] == gravest]
    rows = [f"line {it['line']}: {it['code']}: {it['message']}" for it in findings]
    said = f"exit {code}: {(rows or [report['complaint']])[0][:200]}"
    if code == 0 and not real.is_whole:
        return "false pass", f"line {real.line}: {real.reason}"
    if code == 0 and count != real.compilations:
        return "miscount", f"{count} compilations, not {real.compilations}"
    if code == 1 and real.is_whole:
        return "false alarm", said
    # Dynamo has faults of its own past a break, where only `--confirm` takes it.
    if code in (0, 1) or (code == 2 and not real.is_whole and report.get("dynamo_events")):
        return "right", ""
    is_unknown = code == 2 and all(it["code"] == "dynamo-unknown" for it in findings) and findings
    kind = "unknown" if is_unknown else "gap" if code == 3 else "failed"
    return kind, f"({'whole' if real.is_whole else 'refused'}) {said}"


def score(title: str, programs: dict[str, str], real: Real, options: argparse.Namespace) -> bool:
    results = real.measure(programs)
    tally: Counter[str] = Counter()
    for name, result in results.items():
        if result.verdict == "invalid":
            kind, why = "invalid", result.reason
        elif options.real:
            place = f"line {result.line}: {result.reason}" * (not result.is_whole)
            kind, why = result.verdict, f"{result.compilations} compiled  {place}"
        else:
            kind, why = judge(result, check(programs[name], options))
            tally["counted"] += kind == "right" and result.is_whole
        tally[kind] += 1
        if kind != "right":
            print(f"{kind:12} {name}: {why}", flush=True)
    whole = sum(it.is_whole for it in results.values())
    print(f"{title}: PyTorch {real.version} compiles {whole} of {len(results)} whole")
    if not options.real:
        print(f"{title}: {', '.join(f'{tally[kind]} {kind}' for kind in MISSES)}; ", end="")
        print(f"{tally['counted']} of {tally['counted'] + tally['miscount']} counts are right")
    if options.confirm:
        return tally["right"] == len(results)
    alarms = tally["false alarm"] + tally["unknown"]
    is_sound = not (tally["false pass"] or tally["failed"] or tally["invalid"])
    return is_sound and alarms <= MOST_ALARMS * len(results)


def sees_each_event(options: argparse.Namespace) -> bool:
    lines = enumerate(PROBED.read_text().splitlines(), 1)
    marks = [(at, mark[1]) for at, line in lines if (mark := re.search(r"# dynamo: (\S+)$", line))]
    report = check(PROBED.read_text(), options, "--capture=Net", "--capture=make_block")
    events = [(event["line"], event["effect"]) for event in report.get("dynamo_events", [])]
    for line, effect in sorted({*marks} ^ {*events}):
        print(f"{PROBED.name}:{line}: {effect} was {'not ' * ((line, effect) in marks)}seen")
    codes = {it["code"] for it in report["findings"] if it["severity"] != "note"}
    if is_cut_short := report["exit_code"] != 1 or "broken-promise" in codes:
        print(f"{PROBED.name}: exit {report['exit_code']}: {sorted(codes) or report['complaint']}")
    print(
        f"{PROBED.name}: {len({*marks} & {*events})} of {len(marks)} marks, in {len(events)} events"
    )
    return marks == sorted(events) and not is_cut_short


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle dynamo", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--real", action="store_true", help="only show what PyTorch does")
    mode.add_argument("--confirm", action="store_true", help="score `sotto check --confirm`")
    mode.add_argument("--write", type=Path, metavar="FOLDER", help="only write the programs")
    parser.add_argument("--sotto", type=Path, default=BUILD / "sotto")
    options = parser.parse_args(arguments)
    passes = []
    for file in options.files or sorted(HERE.glob("[!_]*.py")):
        if file.suffix == ".jsonl" and "REFS" not in os.environ:
            parser.error(f"{file} needs $REFS")
        programs = _programs.read(file)
        programs = {name: it for name, it in programs.items() if name in (options.only or programs)}
        if options.write:
            options.write.mkdir(parents=True, exist_ok=True)
            for name, program in programs.items():
                (options.write / f"{name}.py").write_text(program)
        elif programs:
            passes.append(score(file.stem, programs, Real(BUILD / "oracle"), options))
    if options.confirm and not options.files and PROBED.stem in (options.only or [PROBED.stem]):
        passes.append(sees_each_event(options))
    if not passes and not options.write:
        parser.error("there is no such case")
    return 0 if all(passes) else 1
