"""Hands cases to `worker.py`, and reads back its results."""

import hashlib
import importlib.metadata
import json
import math
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from calls import inputs
from calls.parse import Call, DType, Tensor, parse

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


def _to_bytes(tensor: Tensor) -> bytes:
    if tensor.dtype == "bfloat16":
        return (tensor.values.astype("float32").view("uint32") >> 16).astype("uint16").tobytes()
    return tensor.values.astype(tensor.dtype).tobytes()


def _from_bytes(data: bytes, dtype: str, shape: list[int]) -> Array:
    if dtype == "bfloat16":
        values = (np.frombuffer(data, "uint16").astype("uint32") << 16).view("float32")
    else:
        values = np.frombuffer(data, dtype)
    return Array(dtype, values.reshape(shape))


def _encode(value: Any, chunks: list[bytes]) -> Any:
    match value:
        case Tensor():
            chunks.append(_to_bytes(value))
            return {"tensor": [value.dtype, value.shape, len(chunks[-1])]}
        case DType():
            return {"name" if value.is_python_type else "dtype": value.name}
        case list():
            return [_encode(item, chunks) for item in value]
        case tuple():
            return {"tuple": _encode(list(value), chunks)}
        case slice():
            return {"slice": _encode([value.start, value.stop, value.step], chunks)}
        case float() if not math.isfinite(value):
            return {"float": str(value)}
    return {"name": "..."} if value is ... else value


def fingerprint() -> bytes:
    return importlib.metadata.version("paddlepaddle").encode() + WORKER.read_bytes()


def prepare(line: str, folder: Path, salt: bytes) -> Case:
    """Writes the line's inputs into `folder`."""
    call: Call = parse(line)
    inputs.choose(call, np.random.default_rng(zlib.crc32(line.encode())))
    chunks: list[bytes] = []
    description = {
        "api": call.api,
        "args": _encode(call.args, chunks),
        "kwargs": {name: _encode(value, chunks) for name, value in call.kwargs.items()},
        "has_halves": "float16" in line,
    }
    data = b"".join(chunks)
    key = hashlib.sha256(salt + json.dumps(description).encode() + data).hexdigest()[:24]
    description["inputs"] = str(folder / f"{key}.inputs")
    (folder / f"{key}.inputs").write_bytes(data)
    return Case(line, description, key)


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
