"""Time the workloads under Sotto and jax.jit, and print Markdown tables.

Each measurement is a fresh process. The contestants take turns, round after round, so that a
change in the machine's speed falls on all of them; each keeps its lowest median.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import peers

HERE = Path(__file__).resolve().parent
SOTTO = HERE.parent / "build" / "sotto"
WORKLOADS = sorted(path.stem for path in peers.WORKLOADS.glob("*.py"))
MAIN = ["tiny_call", "builtin_mix", "break_loop", "elementwise_chain", "softmax", "layernorm"]
SCALING = ["tracing", "memory"]
JITS = ["orc", "gccjit"]
FEW_OPS, MANY_OPS, HITS = 1_000, 10_000, 1_000_000


def run_sotto(backend: str, script: str, *args: object) -> str:
    command = [str(word) for word in (SOTTO, "run", "--backend", backend, HERE / script, *args)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def measure(field: str, backend: str, script: str, *args: object) -> float:
    return json.loads(run_sotto(backend, script, *args))[field]


def time_jax(name: str, tuned_malloc: bool) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        environment = peers.environment("jax_jit", Path(scratch), tuned_malloc)
        return peers.spawn(name, "jax_jit", Path(scratch, "result.npy"), environment)["median_s"]


def best_of(rounds: int, contestants: Sequence[Callable[[], float]]) -> list[float]:
    results = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [min(times) for times in zip(*results, strict=True)]


def duration(seconds: float) -> str:
    figure, unit = (seconds * 1e6, "µs") if seconds < 1e-3 else (seconds * 1e3, "ms")
    return f"{figure:.{2 if figure < 10 else 1 if figure < 100 else 0}f} {unit}"


def print_row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def print_workloads(names: list[str], rounds: int) -> None:
    print_heading("Workload", "eager", "orc", "gccjit", "jax.jit", "orc / jax", "gccjit / jax")
    for name in names:
        path = peers.WORKLOADS / f"{name}.py"
        for backend in JITS:
            run_sotto(backend, "check_workload.py", path)
        modes = [("replay", "eager")] + [(backend, "captured") for backend in JITS]
        eager, orc, gccjit, *jax_times = best_of(
            rounds,
            [partial(measure, "median_s", b, "time_workload.py", path, mode) for b, mode in modes]
            + [partial(time_jax, name, tuned_malloc) for tuned_malloc in (False, True)],
        )
        jax = min(jax_times)
        note = " (not jitted)" if name in peers.DATA_DEPENDENT else ""
        times = [*map(duration, (eager, orc, gccjit)), duration(jax) + note]
        print_row(name, *times, f"{orc / jax:.2f}", f"{gccjit / jax:.2f}")


def print_tracing(rounds: int) -> None:
    print_heading(
        "First call", f"{FEW_OPS:,} ops", f"{MANY_OPS:,} ops", "ratio (target: 12 or less)"
    )
    for backend in ("replay", "orc"):
        trace = partial(measure, "seconds", backend, "scaling.py", "trace")
        few, many = best_of(rounds, [partial(trace, FEW_OPS), partial(trace, MANY_OPS)])
        print_row(backend, duration(few), duration(many), f"{many / few:.1f}")


def print_memory() -> None:
    print_heading("Resident memory", "before", f"after {HITS:,} hits", "growth")
    for backend in ("replay", *JITS):
        record = json.loads(run_sotto(backend, "scaling.py", "hits", HITS))
        before, after = record["before_kib"], record["after_kib"]
        print_row(backend, *(f"{kib:,} KiB" for kib in (before, after, after - before)))


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(line for line in lines if line.startswith("model name")).split(": ", 1)[1]
    return f"{model}, {len(os.sched_getaffinity(0))} cores"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"Workloads: {', '.join(WORKLOADS)}. Scaling: {', '.join(SCALING)}.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: six workloads, scaling")
    parser.add_argument("--all", action="store_true", help="every workload, and scaling")
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in options.names:
        if name not in WORKLOADS + SCALING:
            parser.error(f"there is no '{name}'; choose from {', '.join(WORKLOADS + SCALING)}")
    options.names = WORKLOADS + SCALING if options.all else options.names or MAIN + SCALING
    return options


def main() -> None:
    options = parse_options()
    print(f"{describe_machine()}; best of {options.rounds}")
    try:
        if workloads := [name for name in options.names if name in WORKLOADS]:
            print_workloads(workloads, options.rounds)
        if "tracing" in options.names:
            print_tracing(options.rounds)
        if "memory" in options.names:
            print_memory()
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: `{' '.join(error.cmd)}` exited with {error.returncode}")


if __name__ == "__main__":
    main()
