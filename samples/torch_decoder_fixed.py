"""`torch_decoder.py` as one graph, compiled once: `sotto check samples/torch_decoder_fixed.py`."""

import torch
from torch import Tensor, nn

WIDTH, VOCABULARY, LIMIT = 16, 32, 8.0


def tame(scores: Tensor) -> Tensor:
    peak = scores.abs().max()
    return torch.where(peak > LIMIT, scores * (LIMIT / peak), scores)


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
        return self.head(x).argmax(dim=-1)


def main() -> None:
    torch.manual_seed(0)
    decoder = torch.compile(Decoder(), fullgraph=True)
    token = torch.tensor([1])
    with torch.no_grad():
        for length in (6, 6, 7, 8):
            memory = torch.randn(length, WIDTH)
            torch._dynamo.mark_dynamic(memory, 0)
            token = decoder(token, memory)
            print("." * len(decoder.blocks), end="")
    print(f" token {int(token)}")


if __name__ == "__main__":
    main()
