"""Draws a new set of samples, and prints each with Paddle's digest. It runs under Paddle.

    draw.py SAMPLES_FOLDER SEED COUNT > oracle/graphnet/setN.jsonl

Nothing here looks at which ops a sample uses. One is passed over if it is in a set already, is
large or slow, fails under Paddle, or has a digest that is not finite or not the same twice.
"""

import json
import math
import multiprocessing
import os
import random
import resource
import sys
from pathlib import Path

import driver

MOST_ELEMENTS = 30_000_000
MOST_SECONDS = 6  # of the processor, for two runs


def is_small(folder: Path) -> bool:
    shapes = [meta.shape for _, meta in driver.metas(str(folder))]
    return sum(math.prod(size or 1 for size in shape) for shape in shapes) <= MOST_ELEMENTS


def record(samples: Path, name: str) -> None:
    """Has a process to itself, whose exit code says whether it printed the sample."""
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    digest = driver.run(str(samples / name))
    assert digest == driver.run(str(samples / name))
    for row in digest:
        row["size"], *row["picks"] = (float(f"{x:.6g}") for x in (row["size"], *row["picks"]))
    line = json.dumps({"sample": name, "digest": digest}, separators=(",", ":"), allow_nan=False)
    print(line, flush=True)


def main(samples: Path, seed: int, count: int) -> None:
    sets = [path.read_text() for path in Path(__file__).parent.glob("set*.jsonl")]
    taken = {json.loads(line)["sample"] for text in sets for line in text.splitlines()}
    names = sorted(str(path.parent.relative_to(samples)) for path in samples.rglob("model.py"))
    random.Random(seed).shuffle(names)
    for name in names:
        has_files = all((samples / name / f"{k}_meta.py").exists() for k in ("weight", "input"))
        if name in taken or not has_files or not is_small(samples / name):
            print(f"{name}: taken, incomplete or large", file=sys.stderr)
            continue
        process = multiprocessing.get_context("fork").Process(target=record, args=(samples, name))
        process.start()
        process.join()
        print(f"{name}: exit {process.exitcode}", file=sys.stderr)
        count -= process.exitcode == 0
        if count == 0:
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
