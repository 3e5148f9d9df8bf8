"""One training step of the GPT sample, at its size: both passes, clipping and AdamW."""

import os
import sys

import paddle
import paddle.nn.functional as F

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "..", "samples"))
from gpt import GPT  # noqa: E402

VOCABULARY, BATCH, CONTEXT = 24, 8, 16

model = GPT(VOCABULARY, CONTEXT)
# The rate is low enough that the batch is not learnt by heart while it is being timed.
optimizer = paddle.optimizer.AdamW(
    1e-4, parameters=model.parameters(), grad_clip=paddle.nn.ClipGradByGlobalNorm(1.0)
)


def inputs() -> tuple:
    return tuple(paddle.randint(0, VOCABULARY, [BATCH, CONTEXT]) for _ in range(2))


def fn(tokens: paddle.Tensor, targets: paddle.Tensor) -> paddle.Tensor:
    scores, _ = model(tokens)
    loss = F.cross_entropy(scores, targets)
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    return loss
