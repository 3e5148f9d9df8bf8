"""Whole processes: starting up, checking a model, and running plain Python."""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

from page import Page, duration, megabytes, times
from processes import (
    HERE,
    PLAYERS,
    ROOT,
    SCRATCH,
    Command,
    best_of,
    finish,
    python,
    sotto,
    workload_path,
)

CPYTHON = "/usr/bin/python3"  # Debian's, which is an optimised build
QUICK_ROUNDS = 10  # for each round of the others


def seconds(command: Command, exit_code: int = 0) -> float:
    return finish(command, exit_code).seconds


def first_call(framework: str, name: str) -> tuple[float, float, float]:
    """The seconds from the start of the process and of the call, and the peak memory."""
    launch = python if framework == "jax" else partial(sotto, "run")
    run = finish(launch(PLAYERS / "first_call.py", framework, workload_path(name)))
    call, kib = map(float, run.output.split())
    return run.seconds_to_first_line, call, kib


def startup(page: Page, rounds: int) -> None:
    def compare(
        title: str, peer: str, own: float, other: float, show: Callable[[float], str] = duration
    ) -> None:
        page.row(title, show(own), f"{show(other)} ({peer})", times(other / own))

    page.section("Starting up")
    page.table("Measure", ["Sotto", "peer", "peer / Sotto"])
    both = ("paddle", "jax")
    own, jax = best_of(rounds, [partial(first_call, side, "tiny_call") for side in both])
    compare("process start to first result of tiny_call", "jax", own[0], jax[0])
    compare("peak memory by then", "jax", own[2], jax[2], megabytes)
    own, jax = best_of(rounds, [partial(first_call, side, "attention_block") for side in both])
    compare("first call of attention_block", "jax", own[1], jax[1])

    empty = SCRATCH / "empty.py"
    empty.write_text("")
    turns = [partial(seconds, c) for c in (sotto("run", empty), [CPYTHON, "-c", "pass"])]
    compare("an empty program", "CPython", *best_of(rounds * QUICK_ROUNDS, turns))


def peak_kib(command: Command) -> int:
    """Through `time`, as a process that this one starts would count this one's memory."""
    finish(["/usr/bin/time", "--format=%M", f"--output={SCRATCH / 'peak'}", *command])
    return int((SCRATCH / "peak").read_text())


def checking(page: Page, rounds: int) -> None:
    page.section("Checking")
    turns = [
        partial(seconds, sotto("check", ROOT / "samples" / "decoder.py"), 1),
        partial(seconds, python(PLAYERS / "explain_decoder.py")),
    ]
    own, dynamo = best_of(rounds, turns)
    page.table("Whole process", ["sotto check", "torch._dynamo.explain", "ratio"])
    page.row("samples/decoder.py", duration(own), duration(dynamo), times(dynamo / own))

    large = sotto("check", "--shapes-only", ROOT / "samples" / "seven_billion.py")
    page.table("sotto check --shapes-only", ["time", "peak memory"])
    page.row("samples/seven_billion.py", duration(seconds(large)), megabytes(peak_kib(large)))


def host(page: Page, rounds: int) -> None:
    page.section("Plain Python")
    page.table("Program", ["Sotto", "CPython", "CPython / Sotto"])
    ratios = []
    for path in sorted((HERE / "host").glob("*.py")):
        commands = sotto("run", path), [CPYTHON, path]
        if len({finish(command).output for command in commands}) > 1:
            raise SystemExit(f"bench: {path.name} prints something else under CPython")
        own, cpython = best_of(rounds, [partial(seconds, command) for command in commands])
        ratios.append(cpython / own)
        page.row(path.stem, duration(own), duration(cpython), times(ratios[-1]))
    page.row("geometric mean", "", "", f"**{times(geometric_mean(ratios))}**")
