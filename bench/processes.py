"""The processes that are measured, and how they take turns."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PLAYERS = HERE / "players"
SCRATCH = ROOT / "build" / "bench"
THREADS = 2

Command = Sequence[object]


def sotto(command: str, *words: object, backend: str = "orc") -> Command:
    return [ROOT / "build" / "sotto", command, "--backend", backend, "--threads", THREADS, *words]


def python(*words: object) -> Command:
    return [sys.executable, *words]


def workload_path(name: str) -> Path:
    return next(HERE.glob(f"*/{name}.py"))


def start(command: Command, **settings: str) -> subprocess.Popen[str]:
    """What the process says on stderr goes to a log, which `failed` points to."""
    cache = str(SCRATCH / "inductor")
    threads = {"OMP_NUM_THREADS": str(THREADS), "MKL_NUM_THREADS": str(THREADS)}
    environment = os.environ | threads | {"TORCHINDUCTOR_CACHE_DIR": cache} | settings
    with open(SCRATCH / "stderr.log", "a") as log:
        return subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment,
            text=True,
        )


def failed(process: subprocess.Popen[str]) -> SystemExit:
    return SystemExit(f"bench: {process.args!r} failed; see {SCRATCH / 'stderr.log'}")


class Finished(NamedTuple):
    output: str
    seconds: float
    seconds_to_first_line: float


def finish(command: Command, exit_code: int = 0) -> Finished:
    began = time.perf_counter()
    with start(command) as process:
        assert process.stdout
        first_line = process.stdout.readline()
        first_line_at = time.perf_counter()
        output = first_line + process.stdout.read()
    if process.returncode != exit_code:
        raise failed(process)
    return Finished(output, time.perf_counter() - began, first_line_at - began)


def ask(command: Command) -> Any:
    return json.loads(finish(command).output)


def best_of(rounds: int, contestants: Sequence[Callable[[], Any]]) -> list[Any]:
    """They take turns, so that a change in the machine's speed falls on all of them."""
    results = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [min(own) for own in zip(*results, strict=True)]


class Server:
    """A process of players/serve.py, which stays up from one workload to the next."""

    def __init__(self, command: Command, **settings: str) -> None:
        self.process = start(command, **settings)

    def send(self, method: str, *arguments: object) -> None:
        print(json.dumps([method, arguments], default=str), file=self.process.stdin, flush=True)

    def receive(self) -> Any:
        for line in self.process.stdout or ():
            if line.startswith("reply "):
                return json.loads(line.removeprefix("reply "))
        raise failed(self.process)

    def call(self, method: str, *arguments: object) -> Any:
        self.send(method, *arguments)
        return self.receive()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.kill()
        self.process.communicate()


def sotto_server(backend: str, mode: str = "compiled") -> Server:
    return Server(sotto("run", PLAYERS / "serve.py", "paddle", mode, backend=backend))
