"""`decoder.py` for PyTorch, with graph breaks: `sotto check samples/torch_decoder.py`.

`torch_decoder_fixed.py` is the same program without them.
"""

import torch
from torch import Tensor, nn

WIDTH, VOCABULARY, LIMIT = 16, 32, 8.0


def tame(scores: Tensor) -> Tensor:
    peak = scores.abs().max()
    if peak > LIMIT:  # A break, three calls deep.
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

    def forward(self, token: Tensor, memory: Tensor) -> Tensor:
        x = self.embed(token)
        for block in self.blocks:
            x = block(x, memory)
            print(".", end="")  # A break in a loop.
        return self.head(x).argmax(dim=-1)


def main() -> None:
    torch.manual_seed(0)
    decoder = torch.compile(Decoder())
    token = torch.tensor([1])
    with torch.no_grad():
        for length in (6, 6, 7, 8):  # A retranslation, when the length first changes.
            token = decoder(token, torch.randn(length, WIDTH))
    print(f" token {int(token)}")


if __name__ == "__main__":
    main()
