"""Counts the translations of real models over 30 input sizes, under Paddle and under Sotto.

It fails if Sotto takes more. The checkouts are under $REFS, as for `reach`.
"""

import argparse
import os
from pathlib import Path

import reach

MODELS = ["FastSCNN", "DeepLabV3P", "CRNN"]
WORKER = Path(__file__).with_name("sizes_worker.py")


def count(launcher: list[str], model: str, refs: Path) -> int | str:
    """The number of translations, or why there is none."""
    done = reach.run(launcher, reach.Driver(model, WORKER, {"arguments": [model]}), refs)
    if done.code != 0:
        return f"{done.ending()}: {reach.last_line(done.stderr)}"
    return int(reach.last_line(done.stdout))


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle sizes", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"among {', '.join(MODELS)}")
    parser.add_argument("--python", help="by default, the one that `reach` makes")
    parser.add_argument("--backend", default="orc")
    options = parser.parse_args(arguments)
    refs = Path(os.environ.get("REFS", "")).resolve()
    if not os.environ.get("REFS") or not refs.is_dir():
        parser.error("set REFS to the folder that holds the checkouts")
    if unknown := [name for name in options.names if name not in MODELS]:
        parser.error(f"there is no model {unknown[0]}; choose among {', '.join(MODELS)}")
    python = os.path.abspath(options.python or reach.make_environment(reach.ROOT / "oracle/reach"))
    sotto = [str(reach.SOTTO), "run", "--python", python, "--backend", options.backend]

    failures = 0
    for model in options.names or MODELS:
        ours, theirs = count(sotto, model, refs), count([python], model, refs)
        passes = isinstance(ours, int) and isinstance(theirs, int) and ours <= theirs
        print(
            f"{'ok  ' if passes else 'FAIL'} {model:12} Sotto {ours}, Paddle {theirs}", flush=True
        )
        failures += not passes
    return 1 if failures else 0
