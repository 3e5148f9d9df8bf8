"""Asks Paddle about cases. That is slow, so its answers are kept in the build folder."""

import hashlib
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = {"MIN_GRAPH_SIZE": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Result:
    effect: str  # pass, break, fallback, error, skip; or invalid, if the case fails eagerly too
    reason: str = ""
    detail: str = ""
    translations: int = 0
    rows: list[str] = field(default_factory=list)


class Paddle:
    def __init__(self, folder: Path, worker: str = "paddle_worker.py") -> None:
        self.worker = HERE / worker
        self.version = importlib.metadata.version("paddlepaddle")
        harness = [HERE / name for name in ("fixtures.py", "cases.py", worker)]
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in harness)).hexdigest()
        self.log = folder / f"verdicts-{self.version}-{digest[:12]}.jsonl"
        self.results: dict[str, Result] = {}
        self.rows: list[str] = []  # all those of the dispatcher
        self.read_log()

    def read_log(self) -> None:
        case = ""
        for line in self.log.read_text().splitlines() if self.log.exists() else ():
            record = json.loads(line)
            if "version" in record:
                self.rows = record["rows"]
            elif "case" in record:
                case = record["case"]
            else:
                self.results[case] = Result(**record)

    def run_worker(self, cases: list[str]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            batch = Path(folder, "cases.json")
            batch.write_text(json.dumps(cases))
            paths = self.worker, batch, self.log.resolve()
            command = [sys.executable, *map(str, paths)]
            done = subprocess.run(
                command, env=os.environ | ENVIRONMENT, cwd=folder, capture_output=True, text=True
            )
        if done.returncode == 0:
            return
        lines = self.log.read_text().splitlines() if self.log.exists() else ["{}"]
        if "case" not in json.loads(lines[-1]):
            sys.exit(f"Paddle failed between cases:\n{done.stderr[-2000:]}")
        effect = "error" if "is_valid" in json.loads(lines[-1]) else "invalid"
        with self.log.open("a") as log:
            print(json.dumps({"effect": effect, "reason": "a crash or a hang"}), file=log)

    def measure(self, cases: list[str]) -> dict[str, Result]:
        while missing := [case for case in cases if case not in self.results]:
            print(f"Running {len(missing)} cases under Paddle {self.version}", file=sys.stderr)
            self.run_worker(missing)
            self.read_log()
        return {case: self.results[case] for case in cases}
