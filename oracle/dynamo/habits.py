"""Habits of Python programs that meet `torch.compile`. Each is called at several sizes."""

import collections
import contextlib
import dataclasses
import functools
import heapq
import inspect
import itertools
import json
import logging
import math
import operator
import os
import random
import re
import sys
import types
import warnings
import weakref

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

SIZES = (4, 6, 1, 7)
log = logging.getLogger("train")


def inputs(n):
    return (torch.randn(n, 6),)


def paired(n):
    return torch.randn(n, 6), torch.randint(0, 3, (n,))


# %% count_of_positives
def f(x):
    count = int((x > 0).sum())
    return x.relu().sum() / (count + 1)


# %% fraction_in_a_message
def f(x):
    share = (x > 0).float().mean().item()
    return x * 2, f"{share:.1%} of {x.numel()} are positive"


# %% debug_text_that_is_dropped
def f(x, debug=False):
    text = "norm={:.3f} shape={}".format(x.norm().item(), tuple(x.shape))
    if debug:
        print(text)
    return x + 1


# %% clip_by_item
def f(x):
    norm = x.norm().item()
    return x * min(1.0, 5.0 / (norm + 1e-6))


# %% temperature_from_a_buffer
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("step", torch.tensor(0))

    def forward(self, x):
        self.step += 1
        return x / max(0.1, 1.0 - 0.01 * self.step.item())


f = Net()


# %% decay_from_a_buffer
step = torch.zeros(())


def f(x):
    step.add_(1)
    return x * math.exp(-step.item() / 10)


# %% bias_correction
step = torch.zeros(())


def f(x):
    step.add_(1)
    return x / (1 - 0.9 ** step.item())


# %% histogram_as_a_list
inputs = paired


def f(x, y):
    counts = torch.bincount(y, minlength=3).tolist()
    return x * counts[0]


# %% class_weights
inputs = paired


def f(x, y):
    weights = 1.0 / torch.bincount(y, minlength=6).clamp(min=1).float()
    return F.cross_entropy(x, y, weight=weights)


# %% relabel
inputs = paired


def f(x, y):
    values, inverse = torch.unique(y, return_inverse=True)
    return torch.zeros(values.numel(), 6).index_add_(0, inverse, x)


# %% boxes_kept
def f(x):
    keep = (x[:, 2] > x[:, 0]) & (x[:, 4].sigmoid() > 0.3)
    kept = x[keep]
    return kept[kept[:, 4].argsort(descending=True)][:3]


# %% positives_and_negatives
inputs = paired


def f(x, y):
    scores = x @ x.T
    same = y[:, None] == y[None]
    return F.softplus(scores[~same]).mean() - scores[same].mean()


# %% empty_or_mean
def f(x):
    picked = x[x > 1]
    return picked.mean() if picked.numel() else x.new_zeros(())


# %% trimmed
def f(x):
    length = (x.abs().sum(1) > 0).sum()
    return x[:length].sum(0)


# %% stop_at_a_token
def f(x):
    out = []
    for row in x:
        out.append(row.argmax())
        if out[-1] == 0:
            break
    return torch.stack(out)


# %% assertion_on_finite
def f(x):
    assert torch.isfinite(x).all(), "not finite"
    return x.log_softmax(-1)


# %% shape_in_an_error
def f(x):
    try:
        if x.shape[0] > 5:
            raise ValueError(f"too many rows: {x.shape}")
    except ValueError:
        x = x[:5]
    return x.sum(0)


# %% cache_by_shape
cache = {}


def f(x):
    if x.shape not in cache:
        cache[x.shape] = torch.ones_like(x).cumsum(0)
    return x * cache[x.shape]


# %% cache_by_attribute
def table(n):
    if getattr(table, "kept", None) is None or table.kept.size(0) < n:
        table.kept = torch.arange(2 * n).float()[:, None]
    return table.kept[:n]


def f(x):
    return x + table(x.size(0))


# %% cache_by_decorator
def memoized(function):
    kept = {}

    @functools.wraps(function)
    def wrapper(*args):
        try:
            return kept[args]
        except KeyError:
            kept[args] = function(*args)
            return kept[args]

    return wrapper


@memoized
def window(n):
    return torch.hann_window(n)


def f(x):
    return x * window(x.size(1))


# %% bounded_cache
cache = collections.OrderedDict()


def f(x):
    cache[len(x)] = x.mean(0)
    if len(cache) > 2:
        cache.popitem(last=False)
    return sum(cache.values())


# %% cache_by_identity
cache = weakref.WeakKeyDictionary()
net = nn.Linear(6, 6)


def f(x):
    if net not in cache:
        cache[net] = net.weight.detach().t()
    return x @ cache[net]


# %% calls_counted_by_a_decorator
def counted(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        wrapper.calls += 1
        return function(*args, **kwargs)

    wrapper.calls = 0
    return wrapper


@counted
def f(x):
    return x.tanh()


# %% shapes_recorded_by_a_hook
net, shapes = nn.Sequential(nn.Linear(6, 6), nn.ReLU()), []
net[0].register_forward_hook(lambda m, args, out: shapes.append((type(m).__name__, out.shape)))


def f(x):
    return net(x)


# %% hook_as_an_object
class Recorder:
    def __init__(self, module):
        self.handle, self.peak = module.register_forward_hook(self), torch.zeros(())

    def __call__(self, module, args, out):
        self.peak = torch.maximum(self.peak, out.detach().max())


f = nn.Sequential(nn.Linear(6, 6), nn.Tanh())
recorder = Recorder(f[0])


# %% hook_that_checks
def check(module, args, out):
    if not torch.isfinite(out).all():
        raise RuntimeError("not finite")


f = nn.Sequential(nn.Linear(6, 6))
f[0].register_forward_hook(check)


# %% global_hook
nn.modules.module.register_module_forward_pre_hook(lambda module, args: (args[0] * 2,))
net = nn.Linear(6, 6)


def f(x):
    return net(x)


# %% gradient_kept_by_a_method
class Cam(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(6, 6)

    def keep(self, grad):
        self.grad = grad

    def forward(self, x):
        h = self.linear(x)
        h.register_hook(self.keep)
        return h.sum()


f = Cam()


# %% gradient_scaled_by_a_partial
net = nn.Linear(6, 6)


def f(x):
    h = net(x)
    h.register_hook(functools.partial(torch.mul, other=0.5))
    return h.sum()


# %% pipeline_of_generators
def scaled(rows, by):
    for row in rows:
        yield row * by


def f(x):
    pairs = itertools.pairwise(scaled(x.unbind(1), 2))
    return functools.reduce(operator.add, (b - a for a, b in pairs))


# %% coroutine_of_means
def mean():
    total, count = 0, 0
    while True:
        total = total + (yield total / max(count, 1))
        count += 1


def f(x):
    running = mean()
    next(running)
    return [running.send(column) for column in x.T][-1]


# %% schedule_from_outside
rates = (0.9**k for k in itertools.count())


def f(x):
    return x * next(rates)


# %% counter_from_outside
steps = itertools.count(1)


def f(x):
    return x / next(steps)


# %% leaves_of_a_tree
def leaves(tree):
    if isinstance(tree, dict):
        for value in tree.values():
            yield from leaves(value)
    elif isinstance(tree, (list, tuple)):
        for value in tree:
            yield from leaves(value)
    else:
        yield tree


def f(x):
    return torch.cat(list(leaves({"a": [x, (x * 2,)], "b": x + 1})))


# %% first_that_fits
def f(x):
    size = next(s for s in (2, 4, 8, 16) if s >= x.size(0))
    return F.pad(x, (0, 0, 0, size - x.size(0)))


# %% numpy_indices
def f(x):
    rows, columns = np.triu_indices(x.size(1), k=1)
    return x[:, rows] * x[:, columns]


# %% numpy_argsort
def f(x):
    order = np.argsort(x.sum(1).numpy())
    return x[torch.from_numpy(order)]


# %% numpy_mean_of_items
def f(x):
    return x * np.mean([column.sum().item() for column in x.T])


# %% numpy_state
moments = np.zeros(6)


def f(x):
    global moments
    moments = 0.9 * moments + 0.1 * x.numpy().mean(0)
    return x - torch.from_numpy(moments).float()


# %% numpy_window
def f(x):
    weights = np.exp(-0.5 * np.linspace(-2, 2, 6) ** 2)
    weights /= weights.sum()
    return x @ torch.tensor(weights, dtype=x.dtype)


# %% numpy_argument
def inputs(n):
    return (np.ones((n, 6), dtype=np.float32),)


def f(a):
    return np.tanh(a).sum(axis=1) / a.shape[1]


# %% numpy_branch_on_shape
def f(x):
    a = x.numpy()
    if a.ndim == 2 and a.shape[0] > 4:
        a = a[:4]
    return torch.from_numpy(np.clip(a, -1, 1))


# %% numpy_any
def f(x):
    return x * 0 if np.isnan(x.numpy()).any() else x


# %% level_checked_first
def f(x):
    if log.isEnabledFor(logging.DEBUG):
        log.debug("mean %s", x.mean())
    return x + 1


# %% logs_unless_compiling
def f(x):
    if not torch.compiler.is_compiling():
        log.info("rows: %d", len(x))
    return x + 1


# %% logs_to_a_list
events = []


def f(x):
    events.append({"event": "call", "rows": x.size(0), "mean": x.mean().item()})
    return x + 1


# %% setting_from_the_environment
def f(x):
    return x * float(os.environ.get("SCALE", "2")) * (os.getenv("DEBUG") is None)


# %% keywords_by_signature
def call(function, **options):
    known = inspect.signature(function).parameters
    return function(**{name: it for name, it in options.items() if name in known})


def f(x):
    return call(lambda t, scale=1: t * scale, t=x, scale=2, unused=3)


# %% names_by_pattern
net = nn.Sequential(nn.Linear(6, 6), nn.Linear(6, 6))


def f(x):
    return x.sum() + sum(p.sum() for n, p in net.named_parameters() if re.match(r"\d\.bias", n))


# %% best_of_a_heap
def f(x):
    return heapq.nlargest(2, x.sum(0).long().tolist())


# %% attributes_swapped
net = nn.Dropout(0.5)


@contextlib.contextmanager
def swapped(owner, **values):
    old = {name: getattr(owner, name) for name in values}
    for name, value in values.items():
        setattr(owner, name, value)
    try:
        yield
    finally:
        for name, value in old.items():
            setattr(owner, name, value)


def f(x):
    with swapped(net, p=0.0):
        return net(x)


# %% straight_through
class Sign(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.sign()

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        grad = grad.clone()
        grad[x.abs() > 1] = 0
        return grad


net = nn.Linear(6, 6)


def f(x):
    return F.linear(x, Sign.apply(net.weight))


# %% function_with_decorators
class Exp(torch.autograd.Function):
    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")
    def forward(ctx, x):
        ctx.save_for_backward(x.exp())
        return x.exp()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0]


net = nn.Linear(6, 6)


def f(x):
    return Exp.apply(net(x))


# %% rows_of_a_config
@dataclasses.dataclass(frozen=True)
class Config:
    heads: int = 2
    scale: float = 1.0

    @functools.cached_property
    def width(self):
        return 6 // self.heads


config = Config()


def f(x):
    return x.view(len(x), config.heads, config.width) * config.scale


# %% random_flip
def f(x):
    return torch.where(torch.rand(()) < 0.5, x.flip(1), x) + random.uniform(-1, 1)


# %% random_crop
def f(x):
    start = torch.randint(0, 3, (1,)).item()
    return x[:, start : start + 3]


# %% random_crop_by_python
def f(x):
    start = random.randint(0, 2)
    return x[:, start : start + 3]


# %% padded_batch
def f(x):
    rows = [row[: 2 + k] for k, row in enumerate(x[:3])]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)


# %% longest_first
def f(x):
    parts = sorted([x, x[:1], x[:2]], key=lambda part: part.size(0), reverse=True)
    return torch.cat(parts)


# %% empty_batch
SIZES = (4, 0, 6, 0)


def f(x):
    if x.numel() == 0:
        return x.new_zeros(6)
    return x.mean(0)
