"""Trains the small GPT with each batch shared among ranks, and finds what one process would.

sotto check --no-paddle --ranks 2 samples/train_gpt_on_ranks.py
"""

from __future__ import annotations

import paddle
import sotto
from gpt import GPT
from paddle import Tensor
from paddle import distributed as dist
from paddle.nn import functional as F
from train_gpt import ALPHABET, CONTEXT, batches


def train(is_shared: bool, is_captured: bool) -> tuple[Tensor, list[Tensor]]:
    """Returns the whole batch's loss at each step, and the parameters at the end."""
    paddle.seed(0)
    model = GPT(len(ALPHABET), CONTEXT)
    model = paddle.DataParallel(model) if is_shared else model
    optimizer = paddle.optimizer.AdamW(0.003, parameters=model.parameters())

    def step(tokens: Tensor, targets: Tensor) -> Tensor:
        loss = F.cross_entropy(model(tokens)[0], targets)
        loss.backward()  # which also averages the gradients
        optimizer.step()
        optimizer.clear_grad()
        loss = loss.detach() / (dist.get_world_size() if is_shared else 1)
        if is_shared:
            dist.all_reduce(loss)
        return loss

    def own(batch: Tensor) -> Tensor:
        return batch.chunk(dist.get_world_size())[dist.get_rank()] if is_shared else batch

    run = paddle.jit.to_static(step) if is_captured else step
    losses = [run(own(tokens), own(targets)) for tokens, targets in batches()]
    return paddle.stack(losses), model.parameters()


def main() -> None:
    dist.init_parallel_env()
    alone, eager, captured = train(False, False), train(True, False), train(True, True)
    sotto.assert_same(captured, eager)
    gap = float((eager[0] - alone[0]).abs().max())
    assert gap < 1e-4, f"sharing the batch changed a loss by {gap}"
    if dist.get_rank() == 0:
        print(f"The loss fell from {float(eager[0][0]):.3f} to {float(eager[0][-1]):.3f}.")
        print(f"Captured equals eager, and one process is within {gap:.1e}.")


if __name__ == "__main__":
    main()
