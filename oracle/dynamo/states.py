"""Compiled functions that keep state, or that are used in other ways than one plain call."""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import itertools
import math
import random
import threading
import types
import typing

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

SIZES = (2, 3, 5)
whole = functools.partial(torch.compile, backend="eager", fullgraph=True)


def inputs(n):
    return (torch.randn(n, 4),)


# %% training_loop
def main():
    net = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout(), nn.Linear(4, 1))
    compiled, optimizer = whole(net), torch.optim.Adam(net.parameters())
    for n in (4, 4, 6):
        optimizer.zero_grad()
        compiled(torch.randn(n, 4)).mean().backward()
        optimizer.step()
    compiled.eval()
    with torch.no_grad():
        compiled(torch.randn(3, 4))


# %% decoding_loop
def main():
    @whole
    def step(token, past):
        keys = token if past is None else torch.cat([past, token])
        return (token @ keys.T).softmax(-1) @ keys, keys

    token, past = torch.randn(1, 4), None
    for _ in range(12):
        token, past = step(token, past)


# %% decoding_by_position
def main():
    store = torch.zeros(16, 4)

    @whole
    def step(token, position):
        store[position] = token
        return store[: position + 1].mean(0)

    for position in range(12):
        step(torch.randn(4), position)


# %% rate_as_a_float
def main():
    step = whole(lambda x, rate: x - rate * x.sign())
    for k in range(12):
        step(torch.randn(4), 0.1 * 0.9**k)


# %% rate_from_numpy
def main():
    step = whole(lambda x, rate: x - rate * x.sign())
    for rate in np.linspace(0.1, 0.01, 12):
        step(torch.randn(4), rate)


# %% name_as_an_argument
def main():
    step = whole(lambda x, name: {name: x * 2})
    for k in range(12):
        step(torch.randn(4), f"step{k}")


# %% epoch_in_a_config
def main():
    config = types.SimpleNamespace(epoch=0)
    step = whole(lambda x: x * (0.5 if config.epoch > 5 else 1.0))
    for config.epoch in range(12):
        step(torch.randn(4))


# %% a_new_lambda_each_time
def main():
    step = whole(lambda x, function: function(x))
    for k in range(12):
        step(torch.randn(4), lambda t: t * k)


# %% a_new_object_each_time
@dataclasses.dataclass
class Batch:
    x: torch.Tensor
    index: int


def main():
    step = whole(lambda batch: batch.x * 2)
    for k in range(12):
        step(Batch(torch.randn(4), k))


# %% each_block_apart
def main():
    class Block(nn.Module):
        def __init__(self, index):
            super().__init__()
            self.index, self.linear = index, nn.Linear(4, 4)

        def forward(self, x):
            return x + self.linear(x) / (self.index + 1)

    x = torch.randn(2, 4)
    for block in [whole(Block(k)) for k in range(10)]:
        x = block(x)


# %% error_that_the_caller_catches
def main():
    @whole
    def step(x):
        if x.dim() != 2:
            raise ValueError("rank")
        return x * 2

    step(torch.ones(2, 2))
    try:
        step(torch.ones(2))
    except ValueError:
        pass


# %% long_window
recent, SIZES = collections.deque(maxlen=6), (3,) * 20


def f(x):
    recent.append(x.mean().item())
    return x - sum(recent) / len(recent)


# %% ring_in_a_list
ring, at, SIZES = [torch.zeros(4)] * 3, [0], (3,) * 12


def f(x):
    ring[at[0] % 3] = x.mean(0)
    at[0] = (at[0] + 1) % 3
    return sum(ring)


# %% total_in_a_closure
def make():
    total = 0.0

    def add(x):
        nonlocal total
        total += x.sum().item()
        return x / (1 + abs(total))

    return add


f, SIZES = make(), (3,) * 12


# %% state_that_starts_as_none
class Smooth(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("mean", None)

    def forward(self, x):
        batch = x.mean(0).detach()
        self.mean = batch if self.mean is None else 0.9 * self.mean + 0.1 * batch
        return x - self.mean


f = Smooth()


# %% hidden_state_with_history
class Cell(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell, self.state = nn.LSTMCell(4, 4), None

    def forward(self, x):
        self.state = self.cell(x[:1], self.state)
        return self.state[0]


f = Cell()


# %% flag_in_a_thread_local
local = threading.local()
local.scale = 2


def f(x):
    return x * getattr(local, "scale", 1) * getattr(local, "other", 1)


# %% views_of_one_input
def inputs(n):
    x = torch.randn(n, 4)
    return x, x[:, :2]


def f(x, head):
    head.mul_(2)
    return x.sum()


# %% lazy_layer
f = nn.Sequential(nn.LazyLinear(2))


# %% weights_tied_in_forward
net = nn.Embedding(5, 4)


def f(x):
    return F.linear(x, net.weight) / net.embedding_dim**0.5


# %% frozen_for_a_while
net = nn.Linear(4, 4)


def f(x):
    for p in net.parameters():
        p.requires_grad_(False)
    y = net(x)
    for p in net.parameters():
        p.requires_grad_(True)
    return y


# %% gradients_read
net = nn.Linear(4, 4)
net(torch.ones(4)).sum().backward()


def f(x):
    norms = [p.grad.norm() for p in net.parameters() if p.grad is not None]
    return x / torch.stack(norms).norm()


# %% tensor_as_a_key_of_state
net = nn.Linear(4, 4)
state = collections.defaultdict(dict)


@torch.no_grad()
def f(x):
    for p in net.parameters():
        if not state[p]:
            state[p]["sum"] = torch.zeros_like(p)
        state[p]["sum"] += p * x.mean()
    return x


# %% keyed_by_address
seen = {}


def f(x):
    return seen.setdefault(x.data_ptr(), x * 2) * 0


# %% membership_of_a_tensor
def f(x):
    return x * 2 if 0 in x.argmax(1) else x


# %% number_in_a_branchless_choice
def f(x):
    return x * [1.0, 2.0][x.sum().item() > 0]


# %% percent_rounded
def f(x):
    return round(100 * (x > 0).float().mean().item(), 1)


# %% items_by_comprehension
def f(x):
    return {k: v.item() for k, v in zip(("min", "max"), x.aminmax())}


# %% tensor_from_items
def f(x):
    return torch.tensor([column.max().item() for column in x.T])


# %% nested_compile
inner = whole(lambda t: t.sin())


def f(x):
    return inner(x) + inner(x * 2)


# %% method_compiled_in_its_class
class Net(nn.Module):
    @whole
    def forward(self, x):
        return x * self.training


def main():
    for net in (Net(), Net().eval()):
        net(torch.ones(2))


# %% while_on_a_shape
def f(x):
    while x.size(0) > 1:
        x = x[: x.size(0) // 2] + 1
    return x


# %% recursion_on_halves
def total(x):
    return x[0] if len(x) == 1 else total(x[: len(x) // 2]) + total(x[len(x) // 2 :])


f = total


# %% einsum_by_letters
def f(x):
    letters = "".join(chr(97 + k) for k in range(x.dim()))
    return torch.einsum(f"{letters}->{letters[-1]}", x)


# %% sliced_by_a_fraction
def f(x):
    cut = round(0.7 * len(x))
    return x[:cut].sum(0) + x[int(len(x) * 0.3) :].sum(0)


# %% unbacked_then_static
def f(x):
    top = x[x[:, 0] > 0]
    return F.pad(top, (0, 0, 0, len(x) - len(top))).view(len(x), 4) + x


# %% numpy_scalar_in_a_module
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale, self.width = np.sqrt(4), np.prod((2, 2))

    def forward(self, x):
        return x.view(-1, self.width) / self.scale


f = Net()


# %% numpy_table_by_size
table = np.cumsum(np.ones(8))


def f(x):
    return x * table[len(x)] + torch.as_tensor(table[:4])


# %% choice_of_a_layer
layers = nn.ModuleList([nn.ReLU(), nn.Tanh()])


def f(x):
    return random.choice(layers)(x)
