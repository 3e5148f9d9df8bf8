"""A small decoder with three graph breaks and a retranslation: `sotto check samples/decoder.py`.

`decoder_fixed.py` is the same program without them.
"""

import paddle
from paddle import Tensor, nn
from paddle.nn import functional as F

WIDTH, VOCABULARY, LIMIT = 16, 32, 8.0


def tame(scores: Tensor) -> Tensor:
    peak = scores.abs().max()
    if peak > LIMIT:  # A break, three calls deep.
        scores = scores * (LIMIT / peak)
    return scores


class Block(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, WIDTH)

    def attend(self, x: Tensor, memory: Tensor) -> Tensor:
        scores = paddle.matmul(self.query(x), memory, transpose_y=True)
        return paddle.matmul(F.softmax(tame(scores)), memory)

    def forward(self, x: Tensor, memory: Tensor) -> Tensor:
        return x + self.attend(x, memory)


class Decoder(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY, WIDTH)
        self.blocks = nn.LayerList([Block(), Block()])
        self.head = nn.Linear(WIDTH, VOCABULARY)
        self.odds: list[float] = []

    def forward(self, token: Tensor, memory: Tensor, temperature: float) -> Tensor:
        x = self.embed(token) / temperature  # A retranslation, when the temperature changes.
        for block in self.blocks:
            x = block(x, memory)
            print(".", end="")  # A break in a loop.
        logits = self.head(x)
        try:
            self.odds.append(F.softmax(logits).max().item())  # A break in a `try`.
        except ValueError:
            self.odds.append(0.0)
        return logits.argmax(axis=-1)


def main() -> None:
    paddle.seed(0)
    decoder = paddle.jit.to_static(Decoder())
    token, memory = paddle.to_tensor([1]), paddle.randn([6, WIDTH])
    with paddle.no_grad():
        for temperature in (1.0, 1.0, 0.8, 0.6):
            token = decoder(token, memory, temperature)
    print(f" token {int(token)}, odds {float(decoder.odds[-1]):.2f}")


if __name__ == "__main__":
    main()
