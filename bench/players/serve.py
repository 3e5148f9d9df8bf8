"""One contestant, which answers a JSON request on each line. Runs under Sotto and under CPython.

Usage: serve.py paddle|torch|jax eager|compiled

The module FRAMEWORK_player turns a workload into a function of that framework.
"""

import json
import sys
import time
from importlib import import_module
from typing import Any

import exchange

BATCH_SECONDS = 0.02


class Contestant:
    def __init__(self, framework: str, compiles: bool) -> None:
        self.player: Any = import_module(f"{framework}_player")
        self.compiles = compiles

    def export(self, workload: str, inputs: str) -> None:
        """Draws the inputs and the weights that everyone will use."""
        exchange.save(inputs, self.player.draw(workload), self.player.to_array)

    def load(self, workload: str, inputs: str, result: str) -> None:
        """Saves the second call's result, which for a training step shows the update too."""
        args, state = exchange.load(inputs, self.player.to_tensor)
        self.fn, self.args = self.player.prepare(workload, state, self.compiles), args
        self.fn(*args)
        exchange.save(result, self.fn(*args), self.player.to_array)
        self.calls = 1
        while self.time_batch() < BATCH_SECONDS:
            self.calls *= 2

    def time_batch(self) -> float:
        fn, args = self.fn, self.args
        start = time.perf_counter()
        for _ in range(self.calls):
            fn(*args)
        return time.perf_counter() - start

    def sample(self, batches: int) -> list[float]:
        self.fn(*self.args)  # wakes the threads, and brings the inputs back into the caches
        return [self.time_batch() / self.calls for _ in range(batches)]

    def profile(self) -> list[dict[str, Any]]:
        return self.player.profile(self.time_batch)


def main() -> None:
    contestant = Contestant(sys.argv[1], sys.argv[2] == "compiled")
    for line in sys.stdin:
        method, arguments = json.loads(line)
        # The frameworks print things of their own, so a reply is marked.
        print("\nreply", json.dumps(getattr(contestant, method)(*arguments)), flush=True)


if __name__ == "__main__":
    main()
