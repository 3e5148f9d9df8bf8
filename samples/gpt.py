"""A small GPT, in Paddle's API. `train_gpt.py` trains it, and `decode_gpt.py` writes with it."""

from __future__ import annotations

import paddle
from paddle import Tensor, nn
from paddle.nn import functional as F

# The keys and values of the tokens so far, each [batch, heads, length, head width].
Memory = tuple[Tensor, Tensor]


class Attention(nn.Layer):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)

    def forward(self, x: Tensor, memory: Memory | None, masks: bool) -> tuple[Tensor, Memory]:
        batch, length, width = x.shape
        parts = self.project(x).reshape([batch, length, 3, self.heads, width // self.heads])
        query, key, value = parts.transpose([2, 0, 3, 1, 4]).unbind(0)
        if memory is not None:
            key = paddle.concat([memory[0], key], axis=2)
            value = paddle.concat([memory[1], value], axis=2)

        scores = paddle.matmul(query, key, transpose_y=True) * query.shape[-1] ** -0.5
        if masks:  # A token may not look ahead.
            total = key.shape[2]
            ahead = paddle.triu(paddle.ones([length, total]), diagonal=total - length + 1)
            scores = scores - 1e9 * ahead
        mixed = paddle.matmul(F.softmax(scores), value).transpose([0, 2, 1, 3])
        return self.merge(mixed.reshape([batch, length, width])), (key, value)


class Block(nn.Layer):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, x: Tensor, memory: Memory | None, masks: bool) -> tuple[Tensor, Memory]:
        attended, memory = self.attention(self.norm(x), memory, masks)
        x = x + attended
        return x + self.feed_forward(x), memory


class GPT(nn.Layer):
    def __init__(
        self, vocabulary: int, context: int, width: int = 32, heads: int = 4, depth: int = 2
    ) -> None:
        super().__init__()
        self.tokens = nn.Embedding(vocabulary, width)
        self.places = nn.Embedding(context, width)
        self.blocks = nn.LayerList([Block(width, heads) for _ in range(depth)])
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, vocabulary)

    def forward(
        self, tokens: Tensor, cache: list[Memory] | None = None
    ) -> tuple[Tensor, list[Memory]]:
        """Scores what may follow each token. `cache` remembers those that came before them."""
        start = 0 if cache is None else cache[0][0].shape[2]
        x = self.tokens(tokens) + self.places.weight[start : start + tokens.shape[1]]
        # A lone token has nothing ahead of it. Paddle can branch on the size of an input only.
        masks = tokens.shape[1] > 1
        grown = []
        for depth, block in enumerate(self.blocks):
            x, memory = block(x, None if cache is None else cache[depth], masks)
            grown.append(memory)
        return self.head(self.norm(x)), grown
