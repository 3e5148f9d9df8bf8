"""Runs nanoGPT, unmodified, from its checkout under $REFS.

`generate`: its model with GPT-2's weights must choose the same tokens as under PyTorch, captured.
`train`: its training script must reach a verdict, from scratch and from PyTorch's checkpoint. It
must then log the same losses as PyTorch, which must go on alike from either's checkpoint.
"""

import argparse
import json
import os
import pickle
import re
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOTTO, WORK = HERE.parent.parent / "build/sotto", HERE.parent.parent / "build/oracle/nanogpt"
BLOCK, VOCABULARY, TOLERANCE = 16, 300, 2e-4  # The script logs four decimals.
OPTIONS = f"""--device=cpu --n_layer=2 --n_head=2 --n_embd=32 --block_size={BLOCK} --batch_size=4
    --gradient_accumulation_steps=2 --eval_iters=2 --eval_interval=6 --warmup_iters=3
    --lr_decay_iters=20 --learning_rate=0.01""".split()
DOWNLOAD = """from huggingface_hub import hf_hub_download
print(hf_hub_download("openai-community/gpt2", "model.safetensors"))"""


def run(*command: object, folder: Path = WORK) -> str:
    """Its output. Under `check`, exit code 1 is a verdict too."""
    start, words = time.monotonic(), [str(word) for word in command]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode > ("check" in words) or done.returncode < 0:
        sys.exit(f"exit {done.returncode}: {' '.join(words)}\n{done.stdout[-2000:]}{done.stderr}")
    if "check" in words:
        summary = done.stdout.strip().splitlines()[-1]
        print(f"  exit {done.returncode} in {time.monotonic() - start:.1f} s: {summary}")
    return done.stdout + done.stderr


def generate(checkout: Path, python: str, weights: str | None) -> bool:
    weights = weights or re.findall(r"(?m)^/.*safetensors$", run(python, "-c", DOWNLOAD))[-1]
    program = HERE / "generate.py", checkout, weights
    outputs = run(python, *program), run(SOTTO, "check", "--python", python, *program, "--captured")
    theirs, ours = [json.loads(re.findall(r"(?m)^\[[\d, ]+\]$", text)[0]) for text in outputs]
    same = sum(a == b for a, b in zip(theirs, ours, strict=True))
    print(f"generate: {same} of {len(theirs)} tokens are PyTorch's")
    return theirs == ours


def write_data(name: str, count: int) -> None:
    (folder := WORK / "data" / name).mkdir(parents=True)
    tokens = [(at * at * 7 + at) % VOCABULARY for at in range(count)]
    for split in ("train", "val"):
        (folder / f"{split}.bin").write_bytes(struct.pack(f"<{count}H", *tokens))
    (folder / "meta.pkl").write_bytes(pickle.dumps({"vocab_size": VOCABULARY}))


def train(checkout: Path, python: str) -> bool:
    def losses(is_ours: bool, start: str | None, out: str, end: int, data: str) -> list[float]:
        if start:
            shutil.copytree(WORK / start, WORK / out)
        launcher = (SOTTO, "check", "--python", python) if is_ours else (python,)
        options = [f"--compile={is_ours}", f"--init_from={'resume' if start else 'scratch'}"]
        options += [f"--out_dir={out}", f"--max_iters={end}", f"--dataset={data}"]
        log = run(*launcher, checkout / "train.py", *OPTIONS, *options)
        return [float(loss) for loss in re.findall(r"loss (\d+\.\d+)", log)]

    (WORK / "configurator.py").symlink_to(checkout / "configurator.py")
    write_data("long", 4096)
    write_data("fixed", BLOCK + 1)  # It has one window, so random numbers play no part.
    fresh = losses(True, None, "fresh", 12, "long")
    print(f"train: from scratch, the loss goes from {fresh[0]} to {fresh[-1]}")
    losses(False, None, "start", 6, "fixed")
    theirs = losses(False, "start", "theirs", 12, "fixed")
    ours = losses(True, "start", "ours", 12, "fixed")
    theirs += losses(False, "theirs", "theirs again", 18, "fixed")
    ours += losses(False, "ours", "back", 18, "fixed")
    worst = max(abs(a - b) for a, b in zip(theirs, ours, strict=True))
    print(
        f"train: through checkpoints both ways, {len(ours)} losses are off by {worst:.0e} at most"
    )
    return fresh[-1] < fresh[0] and worst <= TOLERANCE


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle nanogpt", description=__doc__)
    parser.add_argument("part", nargs="?", choices=["generate", "train"])
    parser.add_argument("--python", default=sys.executable, help="one that has PyTorch")
    parser.add_argument("--weights", help="GPT-2's model.safetensors; by default it is downloaded")
    options = parser.parse_args(arguments)
    checkout = Path(os.environ.get("REFS", ".")).resolve() / "nanoGPT"
    if not checkout.is_dir():
        parser.error(f"there is no {checkout}; set REFS")
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    weights = options.weights and os.path.abspath(options.weights)
    generates = options.part == "train" or generate(checkout, options.python, weights)
    trains = options.part == "generate" or train(checkout, options.python)
    return 0 if generates and trains else 1
