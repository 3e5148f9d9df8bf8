"""Runs each program on stdin under PyTorch, in a copy of this process, and appends to a log."""

import gc
import json
import os
import runpy
import signal
import sys
import traceback
from typing import Any

import torch
import torch._dynamo

SECONDS_PER_CASE = 120
FILE = os.path.abspath("case.py")


def describe(error: Exception) -> dict[str, Any]:
    kind = getattr(error, "gb_type", "") or f"{type(error).__name__}: {error}".partition("\n")[0]
    traced = getattr(error, "real_stack", None) or []
    stack = [*traceback.extract_tb(error.__traceback__), *traced]
    lines = [frame.lineno for frame in stack if frame.filename == FILE]
    return {"reason": kind[:160], "line": lines[-1] if lines else 0}


def outcome(compiles: bool) -> dict[str, Any]:
    compiled: list[object] = []
    torch._dynamo.convert_frame.register_bytecode_hook(lambda code, _: compiled.append(code))
    if not compiles:
        torch.compiler.set_stance("force_eager")
    try:
        runpy.run_path(FILE, run_name="__main__")
    except Exception as error:
        return {"verdict": "refused", "compilations": len(compiled), **describe(error)}
    return {"verdict": "whole", "compilations": len(compiled)}


def isolated_outcome(compiles: bool) -> dict[str, Any]:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(SECONDS_PER_CASE)
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os.write(writing, json.dumps(outcome(compiles)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        text = pipe.read()
    os.waitpid(child, 0)
    return json.loads(text) if text else {"verdict": "invalid", "reason": "a crash or a hang"}


def warm_up() -> None:
    """Dynamo loads much on first use, and the copies share that."""
    model = torch.compile(torch.nn.Linear(2, 2), backend="eager", fullgraph=True)
    for rows in (2, 3):
        model(torch.ones(rows, 2))
    torch.compiler.reset()
    gc.freeze()


def main() -> None:
    programs = json.load(sys.stdin)
    warm_up()
    for key, program in programs.items():
        with open(FILE, "w") as file:
            file.write(program)
        found = isolated_outcome(compiles=True)
        if found["verdict"] == "refused":
            eager = isolated_outcome(compiles=False)
            found = found if eager["verdict"] == "whole" else eager | {"verdict": "invalid"}
        with open(sys.argv[1], "a") as log:
            print(json.dumps({"key": key, **found}), file=log)
    gc.unfreeze()  # Triton complains of what is left at the end.


if __name__ == "__main__":
    main()
