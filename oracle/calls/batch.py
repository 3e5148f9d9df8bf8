"""Hands cases to `worker.py`, and reads back its results."""

import hashlib
import importlib.metadata
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

PREPARER = Path(__file__).with_name("prepare.py")
WORKER = Path(__file__).with_name("worker.py")
PATIENCE = 120  # seconds in which a worker must finish some case

Result = dict[str, Any]


@dataclass
class Case:
    line: str
    description: dict[str, Any]
    key: str  # a digest of all that Paddle's result depends on


@dataclass
class Array:
    dtype: str
    values: Any


def _from_bytes(data: bytes, dtype: str, shape: list[int]) -> Array:
    if dtype == "bfloat16":
        values = (np.frombuffer(data, "uint16").astype("uint32") << 16).view("float32")
    else:
        values = np.frombuffer(data, dtype)
    return Array(dtype, values.reshape(shape))


def prepare(sotto: Path, lines: list[str], folder: Path) -> list[Case]:
    """Writes the lines' inputs into `folder`. A line that has none is described by an "error"."""
    (folder / "lines.json").write_text(json.dumps(lines))
    printed = subprocess.run([sotto, "run", PREPARER, folder], check=True, capture_output=True)
    salt = importlib.metadata.version("paddlepaddle").encode() + WORKER.read_bytes()
    cases = []
    for number, (line, text) in enumerate(zip(lines, printed.stdout.splitlines(), strict=True)):
        inputs = folder / f"{number}.inputs"
        data = inputs.read_bytes() if inputs.exists() else b""
        key = hashlib.sha256(salt + text + data).hexdigest()[:24]
        cases.append(Case(line, json.loads(text) | {"inputs": str(inputs)}, key))
    return cases


def _run_worker(command: list[str], batch: Path, paths: list[Path]) -> str:
    """Returns once it has ended or hung, with the last that it said."""
    log = batch.with_suffix(".log")
    with log.open("w") as output:
        worker = subprocess.Popen([*command, WORKER, batch], stdout=output, stderr=output)
    done = 0
    while True:
        try:
            status = worker.wait(PATIENCE)
            return f"exit status {status}: {log.read_text(errors='replace')[-300:].strip()}"
        except subprocess.TimeoutExpired:
            before, done = done, sum(path.exists() for path in paths)
            if done == before:
                worker.kill()
                worker.wait()
                return f"no answer in {PATIENCE} s"


def run(command: list[str], cases: list[Case], results: Path, scratch: Path) -> None:
    """Gives each case a file in `results`, unless it has one. A worker that dies is replaced."""
    results.mkdir(parents=True, exist_ok=True)
    batch = scratch / "batch.jsonl"
    waiting = [case for case in cases if not (results / case.key).exists()]
    if waiting:
        print(f"running {len(waiting)} calls under {' '.join(command)}", file=sys.stderr)
        subprocess.run([*command, WORKER, "/dev/null"], check=True, capture_output=True)
    while waiting:
        lines = [case.description | {"result": str(results / case.key)} for case in waiting]
        batch.write_text("".join(json.dumps(line) + "\n" for line in lines))
        ending = _run_worker(command, batch, [results / case.key for case in waiting])
        waiting = [case for case in waiting if not (results / case.key).exists()]
        if waiting:
            crash = [{"error": f"crashed, {ending}", "crashed": True}]
            (results / waiting.pop(0).key).write_text(json.dumps(crash) + "\n")


def load(path: Path) -> list[Result]:
    with path.open("rb") as file:
        results = json.loads(file.readline())
        for result in results:
            for values in (result.get("outputs", []), result.get("gradients", [])):
                for place, value in enumerate(values):
                    if isinstance(value, list):
                        dtype, shape, size = value
                        values[place] = _from_bytes(file.read(size), dtype, shape)
    return results
