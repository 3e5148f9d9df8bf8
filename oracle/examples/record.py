"""Takes Paddle's notes. One import serves every example, since each runs in a fork."""

import json
import os
import random
import re
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from examples import sources

OUT_OF_REACH = re.compile(
    r"REQUIRES\((?!env:\s*CPU)|download|https?://|pretrained|vision\.datasets|text\.datasets|MNIST"
    r"|Cifar|CUDA\w*Place|XPUPlace|\.cuda\(|['\"]gpu|distributed|multiprocessing|num_workers"
    r"|\.save\(|tempfile|enable_static|\.fit\("
)
MAY_VARY = re.compile(
    r"(?i)rand|normal|uniform|nn\.[A-Z]|dropout|bernoulli|poisson|nomial|gumbel|rrelu|seed|_\("
    r"|param|sampl|gamma"
)
# Their values are few enough for two seeds to give the same ones.
BY_CHANCE = re.compile(
    r"empty|RandomSampler|\.(bernoulli|poisson|multinomial|binomial|randint\w*|randperm"
    r"|\w*[dD]ropout\w*|gumbel_softmax|random_split)-"
)


def _run(program: Path, seed: int) -> None:
    import numpy
    import paddle

    sow = paddle.seed
    for each in (sow, numpy.random.seed, random.seed):
        each(seed)
    paddle.seed = lambda given: sow(given + seed)
    numpy.random.seed = lambda given: None
    exec(compile(program.read_text(), program, "exec"), {"__name__": "__main__"})


def _notes(program: Path, seed: int) -> dict[str, Any] | None:
    sys.stdout.flush()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output.txt")
        if (child := os.fork()) == 0:
            try:
                os.chdir(folder)
                os.dup2(os.open(output, os.O_WRONLY | os.O_CREAT), 1)
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                signal.alarm(20)
                _run(program, seed)
                sys.stdout.flush()
                os._exit(0)
            finally:
                os._exit(1)
        return sources.notes_in(output.read_text()) if os.waitpid(child, 0)[1] == 0 else None


def _common(a: Any, b: Any, with_values: bool) -> Any:
    if not a or not b or any(a.get(key) != b.get(key) for key in ("kind", "shape", "dtype")):
        return None
    if "items" in a:
        pairs = zip(a["items"], b["items"], strict=True)
        return {**a, "items": [_common(x, y, with_values) for x, y in pairs]}
    if with_values and json.dumps(a.get("values")) == json.dumps(b.get("values")):
        return a
    return {key: value for key, value in a.items() if key != "values"}


def _row(name: str, source: str, folder: Path) -> dict[str, Any]:
    if OUT_OF_REACH.search(source):
        return {"skipped": "needs a GPU, the network, files or static mode"}
    program = folder / f"{name}.py"
    try:
        program.write_text(sources.program(name, source))
    except SyntaxError:
        return {"skipped": "is not Python"}
    first = _notes(program, 1)
    second = _notes(program, 2) if first is not None and MAY_VARY.search(source) else first
    if first is None or second is None:
        return {"skipped": "fails under Paddle"}
    with_values = not BY_CHANCE.search(source + name)
    notes = {label: _common(note, second.get(label), with_values) for label, note in first.items()}
    return {"skipped": None, "notes": notes}


def all_examples(folder: Path) -> list[dict[str, Any]]:
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    return [{"name": name, **_row(name, source, folder)} for name, source in sources.examples()]
