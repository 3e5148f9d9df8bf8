"""An output class that is both a dataclass and an ordered dict, with enum and named-tuple
settings, survives capture.
"""

import collections
import dataclasses
import enum
from typing import NamedTuple

import numpy as np
import paddle


def near(got, want):
    got = got.tolist() if isinstance(got, paddle.Tensor) else got
    np.testing.assert_allclose(got, want, rtol=2e-4, atol=2e-5)


class Output(collections.OrderedDict):
    def __post_init__(self):
        for field in dataclasses.fields(self):
            if getattr(self, field.name) is not None:
                self[field.name] = getattr(self, field.name)

    def __getitem__(self, key):
        return super().__getitem__(key) if isinstance(key, str) else tuple(self.values())[key]

    def __setattr__(self, name, value):
        if name in self.keys() and value is not None:
            super().__setitem__(name, value)
        super().__setattr__(name, value)


@dataclasses.dataclass
class Scores(Output):
    loss: paddle.Tensor | None = None
    logits: paddle.Tensor | None = None


class Pool(str, enum.Enum):  # noqa: UP042
    MEAN = "mean"
    MAX = "max"


class Settings(NamedTuple):
    pool: Pool = Pool.MEAN
    gain: float = 1.0


@paddle.jit.to_static
def head(x, settings, label=None):
    settings = settings._replace(gain=settings.gain * 2)
    logits = getattr(paddle, Pool(settings.pool).value)(x, axis=0)
    out = Scores(logits=logits, loss=None if label is None else (logits - label).sum())
    out.logits = out.logits * settings.gain
    return dataclasses.replace(out)


x = paddle.to_tensor([[1.0, 2.0], [3.0, 6.0]])
for _ in range(2):
    out = head(x, Settings())
    assert type(out) is Scores and list(out) == ["logits"] and out.loss is None
    near(out[0], [4, 8])
    out = head(x, Settings("max", 0.5), paddle.ones([2]))
    assert list(out) == ["loss", "logits"] and out["logits"] is out.logits
    near(out[0], 7)
    near(out[-1], [3, 6])
print("ok")
