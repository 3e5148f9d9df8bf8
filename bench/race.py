"""The workloads, under Sotto and each of its peers."""

import subprocess
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numpy as np
from page import Page, duration, times
from players import exchange
from processes import (
    HERE,
    PLAYERS,
    SCRATCH,
    THREADS,
    Server,
    best_of,
    finish,
    python,
    sotto_server,
    workload_path,
)

CALLS = ["tiny_call", "builtin_mix", "break_loop"]
FUSED = ["elementwise_chain", "gelu_bias", "softmax", "layernorm"]
FUSED += ["squared_l2_norm", "column_sum", "broadcast_mul"]
WORKLOADS = [*CALLS, *FUSED, "mlp", "attention_block", "resnet18", "gpt_step"]

PEERS = {
    "torch": ("torch", "eager"),
    "torch.compile": ("torch", "compiled"),
    "jax.jit": ("jax", "compiled"),
    "Paddle": ("paddle", "eager"),
    "Paddle SOT": ("paddle", "compiled"),
}
# With glibc's defaults, page faults on fresh outputs can dominate. Each peer runs both ways.
TUNED = {
    "GLIBC_TUNABLES": "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4294967296:"
    "glibc.malloc.arena_max=1:glibc.malloc.hugetlb=1",
}
# Paddle SOT crashes with oneDNN on, and by default leaves small graphs uncaptured.
ALSO_TUNED = {"Paddle": {"FLAGS_use_onednn": "1"}, "Paddle SOT": {"MIN_GRAPH_SIZE": "0"}}
TOLERANCE = 1e-4  # of a peer's result, relative to the largest magnitude in it
BATCHES = 3
SPIN_SECONDS = 0.03  # A peer's threads spin for a while, which the next contestant would pay for.
KERNELS_SHOWN = 3


def enter_contestants(stack: ExitStack, peers: Iterable[str]) -> dict[str, list[Server]]:
    entrants = {"eager": [sotto_server("replay", "eager")]}
    entrants |= {backend: [sotto_server(backend)] for backend in ("orc", "gccjit")}
    for peer in peers:
        command = python(PLAYERS / "serve.py", *PEERS[peer])
        entrants[peer] = [Server(command), Server(command, **TUNED, **ALSO_TUNED.get(peer, {}))]
    return {name: [stack.enter_context(s) for s in own] for name, own in entrants.items()}


def agrees(contestant: str, result: Any, eager: Any) -> bool:
    if contestant not in PEERS:
        return result.tobytes() == eager.tobytes()
    error = np.abs(result - eager).max() if result.shape == eager.shape else np.inf
    return error <= TOLERANCE * np.abs(eager).max()


def load_and_check(name: str, entrants: dict[str, list[Server]]) -> None:
    path, inputs, result = workload_path(name), SCRATCH / "inputs", SCRATCH / "result"
    entrants["eager"][0].call("export", path, inputs)
    eager = None
    for contestant, servers in entrants.items():
        for server in servers:
            server.call("load", path, inputs, result)
            array = exchange.load(str(result), np.asarray)
            eager = array if eager is None else eager
            if not agrees(contestant, array, eager):
                raise SystemExit(f"bench: on {name}, {contestant} differs from Sotto's eager")


def take_turn(servers: list[Server]) -> float:
    medians = []
    for server in servers:
        time.sleep(SPIN_SECONDS)
        medians.append(median(server.call("sample", BATCHES)))
    return min(medians)


def measure_machine() -> tuple[float, float]:
    program = SCRATCH / "machine"
    build: list[str | Path] = ["cc", "-O2", "-march=native", "-pthread", HERE / "machine.c"]
    subprocess.run([*build, "-o", program], check=True)
    bandwidth, peak = finish([program, THREADS]).output.split()
    return float(bandwidth), float(peak)


def show_kernels(page: Page, profiles: dict[str, list[dict[str, Any]]]) -> None:
    bandwidth, peak = measure_machine()
    page.section("Kernels")
    page.add(
        "", f"This machine reads {bandwidth / 1e9:.0f} GB/s, and peaks at {peak / 1e9:.0f} GFLOP/s."
    )
    page.table("Workload: kernel", ["of its time", "of the bandwidth", "of peak FLOP/s"])
    for name, kernels in profiles.items():
        total = sum(kernel["seconds"] for kernel in kernels)
        for kernel in sorted(kernels, key=lambda k: -k["seconds"])[:KERNELS_SHOWN]:
            seconds, runs = kernel["seconds"], kernel["runs"]
            shares = (
                seconds / total,
                kernel["bytes"] * runs / seconds / bandwidth,
                kernel["flops"] * runs / seconds / peak,
            )
            page.row(f"{name}: {kernel['name']}", *(f"{share:.0%}" for share in shares))


def race(page: Page, names: list[str], peers: list[str], rounds: int) -> None:
    profiles, gccjit = {}, {}
    with ExitStack() as stack:
        entrants = enter_contestants(stack, peers)
        page.section("Workloads")
        page.table("Workload", [*entrants, "best peer / orc"])
        for name in names:
            load_and_check(name, entrants)
            turns = [partial(take_turn, servers) for servers in entrants.values()]
            best = dict(zip(entrants, best_of(rounds, turns), strict=True))
            page.speedups[name] = min(best[peer] for peer in peers) / best["orc"]
            gccjit[name] = best["gccjit"] / best["orc"]
            page.row(name, *map(duration, best.values()), f"**{times(page.speedups[name])}**")
            if name not in CALLS:
                profiles[name] = entrants["orc"][0].call("profile")
    if set(FUSED) <= set(names):
        lead, lag = (geometric_mean(of[name] for name in FUSED) for of in (page.speedups, gccjit))
        page.add(
            "",
            f"In geometric mean over the seven fused workloads, orc is {times(lead)} as fast as",
            f"the best peer, and gccjit takes {times(lag)} orc's time.",
        )
    if profiles:
        show_kernels(page, profiles)
