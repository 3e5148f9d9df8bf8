"""Runs random programs of views, writes in place and gradients, under PyTorch and under Sotto.

Sotto runs each program eagerly and then captured in parts, with the agreement check, at several
sizes. Those two must give the same bits, and PyTorch's values, flags, strides and gradients. What
only PyTorch refuses, because a saved tensor or a base has changed, is counted apart as lenient.
"""

import argparse
import json
import random
import subprocess
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
import views_worker

SOTTO = Path(__file__).resolve().parent.parent / "build/sotto"

# X and Y are variables, D and E axes, I an index and C a constant.
VIEWS = """X[I]; X[:, I]; X[..., I]; X[1:]; X[..., :2]; X[..., ::2]; X[:, 1:]; X[None]; X[...]
X.transpose(D, E); X.t(); X.permute(2, 0, 1); X.movedim(D, E); X.view(-1); X.reshape(-1)
X.reshape(X.shape[-1], -1); X.view(-1, 2); X.flatten(1); X.unsqueeze(D); X.squeeze(D)
X.narrow(D, 0, 1); X.expand(2, *X.shape); X.diagonal(); X.unfold(-1, 2, 1); X.unfold(-1, 2, 2)
X.chunk(2, -1)[I]; X.unbind(-1)[I]; X.contiguous(); X.detach(); X.data; X[torch.tensor(I)]
X.as_strided((2, 2), (1, 2)); X.view_as(X); X.select(D, I); X.T"""
OPS = """X * C; X + C; X + Y; X - Y; X * Y; C * X; X / (Y * Y + 1); X.clone(); -X; X.sin(); X.tanh()
X.sigmoid(); X.relu(); torch.where(X > 0, X, Y); torch.zeros_like(X); X.float().double()
X.sum(D); X.mean(D, keepdim=True); X.cumsum(D); torch.cat([X, Y], D); X[[0, 0]]; X.abs(); X ** 2
X.clamp(-0.5, 0.5); X.softmax(D); X @ Y; torch.maximum(X, Y * C); X.amax(D); X.max(D)[0]"""
WRITES = """X[I] = Y; X[I][I] = Y.sum(); X[:, I] = Y; X[..., :2] += Y.sum(); X[...] = Y; X[I] = C
X[I] *= C; X.mul_(C); X.add_(Y); X.mul_(Y); X += Y.mean(); X.copy_(Y); X.zero_(); X.relu_()
X.view(-1)[I] = Y.sum(); X[:, 0].mul_(C); X.t()[I] = Y.sum(); X.masked_fill_(X > 0, C); X.sin_()
X[X > 0] = C; X[[0]] += Y.sum(); X.clamp_(min=0); X[I].div_(Y.sum() ** 2 + 1); X.unsqueeze_(0)"""
OTHERS = """X.retain_grad(); X.register_hook(lambda g: g * 2); X.sum().backward(retain_graph=True)
X.grad = torch.ones_like(X); X.grad.mul_(C); X.grad = None"""


def forms(text: str) -> list[str]:
    return text.replace("\n", "; ").split("; ")


def statement(draw: random.Random, count: int) -> tuple[str, bool]:
    """It uses the first `count` variables, and may make the next."""
    table = draw.choices([VIEWS, OPS, WRITES, OTHERS], [7, 4, 7, 1])[0]
    text, makes = draw.choice(forms(table)), table in (VIEWS, OPS)
    for letter in "XY":
        recent = draw.random() < 0.5
        text = text.replace(letter, f"v[{draw.randrange(max(count - 3, 0) * recent, count)}]")
    numbers: dict[str, Any] = dict(D=[0, 1, -1], E=[0, -1], I=[0, 0, 1, -1], C=[2, -1.5, 0.25])
    for letter, values in numbers.items():
        text = text.replace(letter, str(draw.choice(values)))
    text = f"v.append({text})" if makes else text
    return f"with torch.no_grad(): {text}" if draw.random() < 0.04 else text, makes


def program(seed: int) -> dict[str, Any]:
    """PyTorch can run it at the first size, or else refuses the last statement as a change."""
    draw = random.Random(seed)
    lines: list[Any] = []
    count, length = len(views_worker.variables(2)), draw.randrange(4, 16)
    while len(lines) < length:
        line, makes = statement(draw, count)
        overlaps = False
        try:
            v = views_worker.variables(2)
            exec("\n".join(lines), {"torch": torch, "v": v})
            overlaps = views_worker.may_overlap(line, v)
            exec(line, {"torch": torch, "v": v})
        except (RuntimeError, IndexError, AttributeError, ValueError) as error:
            if "view" in str(error) and draw.random() < 0.03:
                lines.append(line)
                break
        else:
            lines, count = (lines, count) if overlaps else ([*lines, line], count + makes)
    cuts = sorted({draw.randrange(len(lines)) for _ in range(draw.randrange(4))} | {0})
    used = draw.sample(range(count), min(count, draw.randrange(1, 5)))
    return dict(seed=seed, lines=lines, cuts=cuts, used=used, is_inside=draw.random() < 0.3)


def are_close(ours: Any, theirs: Any) -> bool:
    if isinstance(theirs, list) and isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(are_close, ours, theirs))
    if isinstance(theirs, float) and isinstance(ours, float):
        return bool(np.isclose(ours, theirs, 1e-5, 1e-7, equal_nan=True))
    return ours == theirs


def verdict(eager: Any, captured: Any, theirs: Any) -> str:
    if eager != captured:
        return "captured differs"
    if isinstance(eager, str) and (eager.startswith("unsupported") or "share memory" in eager):
        return "refused"
    if isinstance(theirs, str):
        is_saved = any(it in theirs for it in ("by an inplace", "its base has", "single memory"))
        return "both fail" if isinstance(eager, str) else "lenient" if is_saved else "passes here"
    return (
        "fails here" if isinstance(eager, str) else "same" if are_close(eager, theirs) else "WRONG"
    )


def difference(eager: Any, captured: Any, theirs: Any) -> str:
    other = theirs if eager == captured else captured
    if isinstance(eager, str) or isinstance(other, str):
        return " / ".join(it[:150] if isinstance(it, str) else "passes" for it in (eager, other))
    return "; ".join(
        f"{name} of v[{place}]: {str(a)[:60]} / {str(b)[:60]}"
        for place, pair in enumerate(zip(eager, other, strict=True))
        for name, a, b in zip(views_worker.DESCRIBED, *pair, strict=True)
        if not are_close(a, b)
    )


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle views", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--backend", default="orc")
    options = parser.parse_args(arguments)
    warnings.simplefilter("ignore")
    programs = [program(seed) for seed in range(options.first, options.first + options.count)]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(programs, file)
        file.flush()
        command: list[Any] = [
            SOTTO,
            "run",
            "--agreement",
            "--backend",
            options.backend,
            views_worker.__file__,
        ]
        done = subprocess.run([*command, file.name], stdout=subprocess.PIPE, text=True)
    counts: Counter[str] = Counter()
    for each, line in zip(programs, done.stdout.splitlines(), strict=False):
        eager, captured = json.loads(line)
        outcomes = list(zip(eager, captured, views_worker.outcomes(each), strict=True))
        found = [verdict(*outcome) for outcome in outcomes]
        counts.update(found)
        for size, kind, outcome in zip(views_worker.SIZES, found, outcomes, strict=True):
            if kind not in ("same", "both fail", "lenient"):
                print(f"{kind} at size {size}: {each}\n    {difference(*outcome)}")
                break
    print(f"{len(programs)} programs: " + ", ".join(f"{n} {it}" for it, n in counts.most_common()))
    is_good = not done.returncode and counts.keys() <= {"same", "both fail", "lenient", "refused"}
    return 0 if is_good and counts.total() == len(programs) * len(views_worker.SIZES) else 1
