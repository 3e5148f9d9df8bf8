"""Trains a small GPT three ways, and finds the same loss at every step.

sotto run samples/train_gpt.py
"""

from __future__ import annotations

from collections.abc import Iterator

import paddle
from gpt import GPT
from paddle import Tensor
from paddle.nn import functional as F

TEXT = "a trace runs once, and its graph runs ever after; a guard says when it may. "
ALPHABET = sorted(set(TEXT))
STEPS, BATCH, CONTEXT = 40, 8, 16


def batches() -> Iterator[tuple[Tensor, Tensor]]:
    """Windows on the text, each with the characters that come next."""
    codes = [ALPHABET.index(character) for character in 2 * TEXT]
    for step in range(STEPS):
        starts = [7 * (step * BATCH + row) % len(TEXT) for row in range(BATCH)]
        yield (
            paddle.to_tensor([codes[start : start + CONTEXT] for start in starts]),
            paddle.to_tensor([codes[start + 1 : start + CONTEXT + 1] for start in starts]),
        )


def train(captured: str = "nothing") -> list[float]:
    """Returns the loss at each step. What is captured is "nothing", "forward" or "step"."""
    paddle.seed(0)
    model = GPT(len(ALPHABET), CONTEXT)
    schedule = paddle.optimizer.lr.CosineAnnealingDecay(0.01, T_max=STEPS)
    optimizer = paddle.optimizer.AdamW(
        schedule, parameters=model.parameters(), grad_clip=paddle.nn.ClipGradByGlobalNorm(1.0)
    )

    def forward(tokens: Tensor, targets: Tensor) -> Tensor:
        scores, _ = model(tokens)
        return F.cross_entropy(scores, targets)

    def step(tokens: Tensor, targets: Tensor) -> Tensor:
        loss = forward(tokens, targets)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        schedule.step()
        return loss

    if captured == "forward":  # `backward` then runs a second graph, made when it is first needed
        forward = paddle.jit.to_static(forward)
    if captured == "step":  # one graph holds both passes and the update
        step = paddle.jit.to_static(step)
    return [step(tokens, targets).item() for tokens, targets in batches()]


def main() -> None:
    eager, forward, whole = train(), train("forward"), train("step")
    print("step     eager   forward      step")
    for i in (*range(0, STEPS, 5), STEPS - 1):
        print(f"{i:4} {eager[i]:9.6f} {forward[i]:9.6f} {whole[i]:9.6f}")
    assert eager[-1] < eager[0] / 2, "the loss did not fall"
    assert eager == forward == whole, "capture changed a loss"
    print(f"The three runs agree exactly at all {STEPS} steps.")


if __name__ == "__main__":
    main()
