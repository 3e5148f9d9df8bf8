"""Asks PyTorch about programs. That is slow, so its answers are kept in the build folder."""

import hashlib
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

WORKER = Path(__file__).resolve().with_name("_worker.py")
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Result:
    verdict: str  # whole, refused; or invalid, if the program fails uncompiled too
    compilations: int = 0
    reason: str = ""
    line: int = 0

    @property
    def is_whole(self) -> bool:
        return self.verdict == "whole"


def _numbered_lines(program: str) -> list[tuple[int, str]]:
    """Empty lines do not count, so an answer outlasts edits to the other cases of its file."""
    return [(number, line) for number, line in enumerate(program.split("\n"), 1) if line]


class Real:
    def __init__(self, folder: Path) -> None:
        self.version = importlib.metadata.version("torch")
        folder.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256(WORKER.read_bytes()).hexdigest()
        self.log = folder.resolve() / f"dynamo-{self.version}-{digest[:12]}.jsonl"
        self.log.touch()

    def _known(self) -> dict[str, Result]:
        rows = map(json.loads, self.log.read_text().splitlines())
        return {row.pop("key"): Result(**row) for row in rows}

    def _run(self, programs: dict[str, str]) -> None:
        print(f"Running {len(programs)} cases under PyTorch {self.version}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(
                [sys.executable, "-P", WORKER, self.log],
                input=json.dumps(programs).encode(),
                cwd=folder,
                env=os.environ | ENVIRONMENT,
                check=True,
            )

    def measure(self, programs: dict[str, str]) -> dict[str, Result]:
        lines = {name: _numbered_lines(it) for name, it in programs.items()}
        texts = {name: "".join(f"{line}\n" for _, line in it) for name, it in lines.items()}
        keys = {name: hashlib.sha256(it.encode()).hexdigest()[:16] for name, it in texts.items()}
        known = self._known()
        if missing := {key: texts[name] for name, key in keys.items() if key not in known}:
            self._run(missing)
            known = self._known()
        return {
            name: replace(known[key], line=known[key].line and lines[name][known[key].line - 1][0])
            for name, key in keys.items()
        }
