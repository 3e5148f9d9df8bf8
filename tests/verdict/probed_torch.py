"""Each kind of event that the probe must see under Dynamo: `./dev oracle dynamo --confirm`.

A comment `# dynamo: EFFECT` marks the line of each, and there may be no other.
"""

import contextlib
import os
import time

import sotto
import torch
from torch import nn

os.environ["TORCHDYNAMO_CAPTURE_DYNAMIC_OUTPUT_SHAPE_OPS"] = "1"  # after `torch`, and still in time


@torch.compile(mode="reduce-overhead")
def for_inductor(x):
    return x[x > 0].sum()


def in_loop(x):
    for _ in range(2):
        if x.sum() > 0:  # dynamo: break
            x = x - 1
    return x


@torch.compile
def resumed(x, mask):
    y = x * 2
    if mask is not None and mask.any():  # dynamo: break
        y = y + x.max().item()  # dynamo: break
    return in_loop(y)


@torch.compile(fullgraph=True)
def promised(x):
    y = x * x.max().item()
    print(end="")  # dynamo: break
    if y.sum() > 0:  # dynamo: break
        y = y + x.min().item()
    time.time()  # dynamo: break


@torch.compile(fullgraph=True)
def named(x, name):  # dynamo: cache-full
    return {name: x * 2}


@torch.compile(recompile_limit=2)
def limited(x, name):  # dynamo: cache-full
    return {name: x * 2}


@torch.compile
def stream(x):  # dynamo: fallback
    yield x + 1


@torch.compile
def no_ops(size):  # dynamo: relay
    return size + 1


@torch.compile(fullgraph=True)
def switched_off(x):  # dynamo: skip
    return x + 1


@torch.compile
def uncaptured_branch(x):
    def peeks():
        return x + x.numpy().tobytes()[0]  # dynamo: error

    return torch.cond(x.sum() > 0, peeks, lambda: x + 1)


@torch.compile
@torch.no_grad()
def decorated(x):
    return for_inductor(x) * 3


class Block(nn.Module):
    def forward(self, x):
        return x.relu()


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.block = Block()

    def forward(self, x):
        print(end="")  # dynamo: break
        return self.block(x)


class Noisy(nn.Module):
    def forward(self, x):
        time.time()  # dynamo: break
        return x + 1


def make_block():
    return Block()


x = torch.ones(2)
with sotto.no_breaks(), sotto.max_translations(6):
    for function in (for_inductor, decorated, torch.compile(nn.Linear(2, 2)), make_block()):
        function(x)
    torch.compile(torch.exp)(x)
    torch.cond(x.sum() > 0, lambda: x + 1, lambda: x - 1)
resumed(x, x)
for size in (2, 2, 3):
    promised(torch.ones(size))
for step in range(10):
    named(x, str(step))
    limited(x, str(step))
list(stream(x))
no_ops(2)
no_ops(2)
with torch.compiler.set_stance("force_eager"):
    switched_off(x)
with contextlib.suppress(Exception):
    uncaptured_branch(x)
Net()(x)
noisy = Noisy()
noisy.compile()
noisy(x)
torch.export.export(nn.Linear(2, 2), (x,), strict=True)
