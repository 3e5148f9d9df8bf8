"""Decodes 100 tokens with a cache of keys and values that grows at each one.

    sotto run samples/decode_gpt.py

The prompt costs one translation, and the first token another. At the second token the cache's
length has changed, so the third translation takes it for a variable, and serves all the rest.
"""

from __future__ import annotations

import sys
from collections.abc import Callable

import paddle
from gpt import GPT, Memory
from paddle import Tensor
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

PROMPT, TOKENS = [3, 1, 4, 1, 5, 9, 2, 6], 100


def choose(model: GPT, tokens: Tensor, cache: list[Memory] | None) -> tuple[Tensor, list[Memory]]:
    """The likeliest next token, and the cache with `tokens` added."""
    scores, grown = model(tokens, cache)
    return scores[:, -1].argmax(axis=-1, keepdim=True), grown


@paddle.no_grad()
def decode(model: GPT, step: Callable[..., tuple[Tensor, list[Memory]]]) -> list[int]:
    tokens, cache, written = paddle.to_tensor([PROMPT]), None, []
    for _ in range(TOKENS):
        tokens, cache = step(model, tokens, cache)
        written.append(tokens.item())
    return written


def main() -> None:
    paddle.seed(0)
    model = GPT(vocabulary=50, context=len(PROMPT) + TOKENS)
    model.eval()

    before = OpcodeExecutorCache().translate_count
    written = decode(model, paddle.jit.to_static(choose))
    translations = OpcodeExecutorCache().translate_count - before

    print(*written)
    print(f"{len(written)} tokens in {translations} translations.")
    assert written == decode(model, choose), "capture changed a token"
    if sys.implementation.name == "sotto":  # Paddle's own tracer makes no such promise.
        assert translations <= 4, "the growing cache kept causing translations"


if __name__ == "__main__":
    main()
