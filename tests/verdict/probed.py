"""Each kind of event that the probe must see under the real Paddle: `./dev oracle confirm`.

A comment `# paddle: EFFECT` marks the line of each, and there may be no other.
"""

import contextlib
import json

import paddle
import sotto
from paddle import nn
from paddle.jit import to_static
from paddle.jit.sot import symbolic_translate


@to_static(full_graph=True)
def converted(x):
    if x.sum() > 0:
        return x + 1
    return x - 1


@to_static
def scaled(x, scale):  # paddle: cache-full
    return x * scale


@to_static
def refused(x):
    return x.tile(1)  # paddle: error


@to_static
@paddle.no_grad()
def decorated(x):
    return x * 3


def in_loop(x):
    for _ in range(2):
        x = x + float(x.sum())  # paddle: break
    return x


@symbolic_translate
def resumed(x, mask):
    y = x * 2
    if mask is not None:  # paddle: break
        y = y + x.max().item()  # paddle: break
    return in_loop(y)


@to_static
def of_a_set(x):
    return x * len({1, x.ndim})  # paddle: fallback


@to_static
def through_the_library(x):
    return x + len(json.dumps([1]))  # paddle: break


@to_static
def relaying(x):  # paddle: relay
    with paddle.no_grad():
        return double(x)


@to_static
def computing(x):  # paddle: skip
    with paddle.no_grad():
        return double(x + 1)


@to_static
def relaying_to_paddle(x):  # paddle: skip
    with paddle.no_grad():
        return paddle.exp(x)


@to_static
def setting(x):
    x.set_value(x * 2)  # paddle: break
    return x


def double(x):
    return x * 2


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(4, 4)

    def forward(self, x, scale=2):
        return self.linear(x) * scale


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.block = Block()

    def forward(self, x):
        return self.block(x, scale=3).sum()


class NoLayer:
    @sotto.no_breaks
    @sotto.max_translations(1)
    def __call__(self, x):
        return x + 1


x = paddle.ones([2, 4])
for function in (converted, decorated, of_a_set, through_the_library):
    function(x)
for function in (relaying, computing, relaying_to_paddle, setting):
    function(x)
for step in range(21):
    scaled(x, step + 0.5)
with contextlib.suppress(Exception):
    refused(x)
resumed(x, x)
to_static(nn.Sequential(nn.Linear(4, 4)))(x)
to_static(nn.Linear(4, 4))(x)  # paddle: skip
Net()(x).backward()
with sotto.record() as during:
    sotto.assert_same(NoLayer()(x), x + 1)
assert during.translations == 1
