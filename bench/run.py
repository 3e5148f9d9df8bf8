"""Times Sotto beside its peers, and prints Markdown tables. docs/performance.md has the method."""

import argparse
import os
from importlib.metadata import version
from pathlib import Path

import growth
import programs
from page import Page
from processes import ROOT, SCRATCH, THREADS
from race import PEERS, WORKLOADS, race

SECTIONS = {
    "sizes": growth.sizes,
    "sharing": growth.sharing,
    "startup": programs.startup,
    "checking": programs.checking,
    "host": programs.host,
    "tracing": growth.tracing,
    "memory": growth.memory,
}
NAMES = [*WORKLOADS, *SECTIONS]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, epilog=f"Names: {', '.join(NAMES)}."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to measure (default: all)")
    parser.add_argument("--peer", action="append", choices=PEERS, help="default: all")
    parser.add_argument("--rounds", type=int, default=3, help="default: 3")
    parser.add_argument("--write", action="store_true", help="replace docs/benchmarks.md and .svg")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.write and (options.names or options.peer):
        parser.error("--write needs the whole run")
    for name in options.names:
        if name not in NAMES:
            parser.error(f"there is no '{name}'; choose from {', '.join(NAMES)}")
    return options


def describe_setting(rounds: int) -> list[str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(line for line in lines if line.startswith("model name")).split(": ", 1)[1]
    vectors = "AVX-512" if any(" avx512f " in line for line in lines) else "no AVX-512"
    peers = ", ".join(f"{name} {version(name)}" for name in ("torch", "jax", "paddlepaddle"))
    return [
        f"One run of `./dev bench` on {THREADS} cores of an {model} ({vectors}); best of {rounds}.",
        f"The peers are {peers}. [performance.md](performance.md) has the method.",
    ]


def replace_file(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def main() -> None:
    options, page = parse_options(), Page()
    names = options.names or NAMES
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    SCRATCH.mkdir(exist_ok=True)
    (SCRATCH / "stderr.log").write_text("")

    page.add("# Benchmarks", "", *describe_setting(options.rounds))
    if options.write:
        page.add("", "![Sotto's speed beside the best peer's](benchmarks.svg)")
    if workloads := [name for name in names if name in WORKLOADS]:
        race(page, workloads, options.peer or list(PEERS), options.rounds)
    for name, section in SECTIONS.items():
        if name in names:
            section(page, options.rounds)
    if options.write:
        replace_file(ROOT / "docs" / "benchmarks.md", "\n".join([*page.lines, ""]))
        replace_file(ROOT / "docs" / "benchmarks.svg", page.chart())


if __name__ == "__main__":
    main()
