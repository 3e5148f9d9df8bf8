"""`decoder.py` as one graph that is translated once: `sotto check samples/decoder_fixed.py`."""

import paddle
from paddle import Tensor, nn
from paddle.nn import functional as F

WIDTH, VOCABULARY, LIMIT = 16, 32, 8.0


def tame(scores: Tensor) -> Tensor:
    peak = scores.abs().max()
    return paddle.where(peak > LIMIT, scores * (LIMIT / peak), scores)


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

    def forward(self, token: Tensor, memory: Tensor, temperature: Tensor) -> tuple[Tensor, Tensor]:
        x = self.embed(token) / temperature
        for block in self.blocks:
            x = block(x, memory)
        logits = self.head(x)
        return logits.argmax(axis=-1), F.softmax(logits).max()


def main() -> None:
    paddle.seed(0)
    decoder = paddle.jit.to_static(Decoder())
    token, memory = paddle.to_tensor([1]), paddle.randn([6, WIDTH])
    with paddle.no_grad():
        for temperature in (1.0, 1.0, 0.8, 0.6):
            token, odds = decoder(token, memory, paddle.to_tensor(temperature))
            print("." * len(decoder.blocks), end="")
    print(f" token {int(token)}, odds {float(odds):.2f}")


if __name__ == "__main__":
    main()
