"""samples/decoder.py in PyTorch, explained by TorchDynamo.

`explain` makes one call, and so sees no retranslation. It also compiles nothing, and compares
nothing with eager.
"""

import torch
from torch import Tensor, nn

WIDTH, VOCABULARY, LIMIT = 16, 32, 8.0


def tame(scores: Tensor) -> Tensor:
    peak = scores.abs().max()
    if peak > LIMIT:
        scores = scores * (LIMIT / peak)
    return scores


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, WIDTH)

    def attend(self, x: Tensor, memory: Tensor) -> Tensor:
        return tame(self.query(x) @ memory.T).softmax(-1) @ memory

    def forward(self, x: Tensor, memory: Tensor) -> Tensor:
        return x + self.attend(x, memory)


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY, WIDTH)
        self.blocks = nn.ModuleList([Block(), Block()])
        self.head = nn.Linear(WIDTH, VOCABULARY)
        self.odds: list[float] = []

    def forward(self, token: Tensor, memory: Tensor, temperature: float) -> Tensor:
        x = self.embed(token) / temperature
        for block in self.blocks:
            x = block(x, memory)
            print(".", end="")
        logits = self.head(x)
        try:
            self.odds.append(logits.softmax(-1).max().item())
        except ValueError:
            self.odds.append(0.0)
        return logits.argmax(-1)


if __name__ == "__main__":
    with torch.no_grad():
        print(torch._dynamo.explain(Decoder())(torch.tensor([1]), torch.randn(6, WIDTH), 1.0))
