"""How Sotto's costs change with sizes, with the length of a trace, and with company."""

from functools import partial
from statistics import median

from page import Page, duration, megabytes, times
from processes import (
    PLAYERS,
    SCRATCH,
    Server,
    ask,
    best_of,
    sotto,
    sotto_server,
    workload_path,
)
from race import FUSED

FEW_ROWS, MANY_ROWS = 2, 20  # times the workload's own, so that both are beyond the caches
FEW_OPS, MANY_OPS, HITS = 1_000, 10_000, 1_000_000
SHARED = ["softmax", "attention_block", "gpt_step"]
SHARED_BATCHES = 25


def sizes(page: Page, rounds: int) -> None:
    page.section("Other sizes")
    page.add("", "Each is a multiple of the original's time for each element.")
    page.table("Workload", ["odd sizes", "symbolic sizes", "rows of 8"])
    resized = {
        name: partial(sotto, "run", PLAYERS / "resized.py", workload_path(name)) for name in FUSED
    }
    for name, command in resized.items():
        original, *variants = ask(command("variants")).values()
        page.row(name, *(times(variant / original) for variant in variants))
    page.table("Ten times the rows", ["time", "peak memory"])
    for name, command in resized.items():
        few, many = ask(command(FEW_ROWS)), ask(command(MANY_ROWS))
        page.row(name, times(many["seconds"] / few["seconds"]), times(many["kib"] / few["kib"]))


def time_together(servers: list[Server]) -> float:
    for server in servers:
        server.send("sample", SHARED_BATCHES)
    return max(median(server.receive()) for server in servers)


def sharing(page: Page, rounds: int) -> None:
    page.section("Two processes at once")
    page.table("Workload", ["alone", "the slower of two", "ratio"])
    with sotto_server("orc") as first, sotto_server("orc") as second:
        for name in SHARED:
            files = workload_path(name), SCRATCH / "inputs"
            first.call("export", *files)
            for server in (first, second):
                server.call("load", *files, SCRATCH / "result")
            turns = [partial(time_together, servers) for servers in ([first], [first, second])]
            alone, together = best_of(rounds, turns)
            page.row(name, duration(alone), duration(together), times(together / alone))


def time_trace(backend: str, ops: int) -> float:
    return ask(sotto("run", PLAYERS / "scaling.py", "trace", ops, backend=backend))["seconds"]


def tracing(page: Page, rounds: int) -> None:
    page.section("Long traces")
    page.table("First call", [f"{FEW_OPS:,} ops", f"{MANY_OPS:,} ops", "ratio"])
    for backend in ("replay", "orc"):
        few, many = best_of(rounds, [partial(time_trace, backend, n) for n in (FEW_OPS, MANY_OPS)])
        page.row(backend, duration(few), duration(many), times(many / few))


def memory(page: Page, rounds: int) -> None:
    page.section("Many hits")
    page.table("Resident memory", ["before", f"growth in {HITS:,} hits"])
    for backend in ("replay", "orc", "gccjit"):
        kib = ask(sotto("run", PLAYERS / "scaling.py", "hits", HITS, backend=backend))
        page.row(
            backend, megabytes(kib["before_kib"]), f"{kib['after_kib'] - kib['before_kib']} KiB"
        )
