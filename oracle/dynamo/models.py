"""Pieces of models and of training code, as people write them. Each is called at three sizes."""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import itertools
import logging
import math
import random
import time
import warnings
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

SIZES = (3, 5, 4)
log = logging.getLogger(__name__)


def inputs(n):
    return (torch.randn(n, 8),)


def labelled(n):
    return torch.randn(n, 8), torch.arange(n) % 3


# %% rotary_cache_grows
class Rotary(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("inv_freq", 1.0 / 100 ** (torch.arange(0, 8, 2) / 8))
        self.length, self.cos = 0, None

    def forward(self, x):
        if x.shape[0] > self.length:
            self.length = x.shape[0]
            angles = torch.outer(torch.arange(self.length, device=x.device).float(), self.inv_freq)
            self.cos = torch.cat([angles, angles], -1).cos()
        return x * self.cos[: x.shape[0]]


f = Rotary()


# %% kv_cache_in_a_dataclass
@dataclasses.dataclass
class Cache:
    keys: list = dataclasses.field(default_factory=list)

    def update(self, k):
        self.keys.append(k)
        return torch.cat(self.keys)


cache = Cache()


def f(x):
    keys = cache.update(x)
    return (x @ keys.T).softmax(-1) @ keys


# %% static_cache_with_a_position
store, position = torch.zeros(32, 8), torch.zeros((), dtype=torch.long)


def f(x):
    places = position + torch.arange(x.size(0))
    store.index_copy_(0, places, x)
    position.add_(x.size(0))
    return store.sum(0)


# %% experts_by_mask
class Experts(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(8, 3)
        self.experts = nn.ModuleList(nn.Linear(8, 8) for _ in range(3))

    def forward(self, x):
        choice = self.gate(x).argmax(-1)
        out = torch.zeros_like(x)
        for e, expert in enumerate(self.experts):
            mask = choice == e
            out[mask] = expert(x[mask])
        return out


f = Experts()


# %% experts_skipped_when_idle
experts = nn.ModuleList(nn.Linear(8, 8) for _ in range(2))


def f(x):
    choice, out = x[:, :2].argmax(-1), torch.zeros_like(x)
    for e, expert in enumerate(experts):
        (rows,) = torch.where(choice == e)
        if rows.numel() == 0:
            continue
        out.index_add_(0, rows, expert(x[rows]))
    return out


# %% experts_by_counts
experts = nn.ModuleList(nn.Linear(8, 8) for _ in range(2))


def f(x):
    choice = x[:, :2].argmax(-1)
    counts = torch.bincount(choice, minlength=2).tolist()
    parts = x[choice.argsort()].split(counts)
    return torch.cat([expert(part) for expert, part in zip(experts, parts, strict=True)])


# %% top_p_filter
def f(x):
    ordered, order = x.sort(descending=True)
    remove = ordered.softmax(-1).cumsum(-1) > 0.9
    remove[..., 1:] = remove[..., :-1].clone()
    remove[..., 0] = False
    return x.masked_fill(remove.scatter(1, order, remove), -float("inf"))


# %% top_k_filter
def f(x):
    v, _ = torch.topk(x, min(3, x.size(-1)))
    x = x.clone()
    x[x < v[:, [-1]]] = -float("Inf")
    return torch.multinomial(F.softmax(x, dim=-1), num_samples=1)


# %% accuracy_meter
class Meter:
    def __init__(self):
        self.total, self.count = 0.0, 0

    def update(self, value, n):
        self.total += value * n
        self.count += n
        self.mean = self.total / self.count


meter, inputs = Meter(), labelled


def f(x, y):
    meter.update((x.argmax(1) == y).float().mean().item(), len(y))
    return F.cross_entropy(x, y)


# %% best_loss_so_far
best = [float("inf")]


def f(x):
    loss = x.pow(2).mean()
    if loss.item() < best[0]:
        best[0] = loss.item()
    return loss


# %% running_maximum
state = {"peak": 0.0}


def f(x):
    state["peak"] = max(state["peak"], x.abs().max().item())
    return x / state["peak"]


# %% quantize_by_item
def f(x):
    scale = (x.max().item() - x.min().item()) / 255
    zero = round(-x.min().item() / scale)
    return (torch.clamp(torch.round(x / scale) + zero, 0, 255) - zero) * scale


# %% nan_guard
def f(x):
    y = x.exp()
    if torch.isnan(y).any() or torch.isinf(y).any():
        y = torch.nan_to_num(y)
    return y


# %% clamp_only_in_half
def f(x):
    if x.dtype == torch.float16 and torch.isinf(x).any():
        x = x.clamp(max=torch.finfo(x.dtype).max - 1000)
    return x + 1


# %% layer_drop_by_python
layers = nn.ModuleList(nn.Linear(8, 8) for _ in range(2))


def f(x):
    for layer in layers:
        if random.uniform(0, 1) < 0.1:
            continue
        x = layer(x)
    return x


# %% layer_drop_in_evaluation
class Stack(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(8, 8) for _ in range(2))

    def forward(self, x):
        for layer in self.layers:
            chance = random.uniform(0, 1)
            if self.training and chance < 0.1:
                continue
            x = layer(x)
        return x


f = Stack().eval()


# %% drop_path
def f(x):
    keep = x.new_empty((x.shape[0],) + (1,) * (x.ndim - 1)).bernoulli_(0.9)
    return x * keep.div_(0.9)


# %% mixup
def f(x):
    share = np.random.beta(0.4, 0.4)
    return share * x + (1 - share) * x[torch.randperm(len(x))]


# %% numpy_positions
def f(x):
    n, d = x.shape
    angles = np.arange(n)[:, None] / np.power(10000, 2 * (np.arange(d) // 2) / d)
    angles[:, 0::2] = np.sin(angles[:, 0::2])
    angles[:, 1::2] = np.cos(angles[:, 1::2])
    return x + torch.from_numpy(angles).to(x.dtype)


# %% numpy_scale
def f(x):
    return (x @ x.T / np.sqrt(x.size(-1))).softmax(-1)


# %% numpy_scale_of_a_varying_size
def f(x):
    return x.sum(0) / np.sqrt(x.size(0))


# %% numpy_gelu
def f(x):
    return 0.5 * x * (1 + torch.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


# %% numpy_round_trip
def f(x):
    a = x.detach().cpu().numpy()
    a = (a - a.mean(axis=0)) / (a.std(axis=0) + 1e-5)
    return torch.tensor(a, device=x.device)


# %% numpy_threshold
def f(x):
    return x * (x > float(np.percentile(x.numpy(), 50)))


# %% numpy_schedule
betas = np.linspace(1e-4, 0.02, 10)
alphas = np.cumprod(1 - betas)


def f(x):
    return np.sqrt(alphas[3]) * x + math.sqrt(1 - 0.5) * torch.randn_like(x)


# %% warns_once
warned = False


def f(x):
    global warned
    if not warned:
        warnings.warn("this is slow", stacklevel=1)
        warned = True
    return x * 2


# %% warned_before
@functools.lru_cache(None)
def warn_once(text):
    log.warning(text)


warn_once("slow")


def f(x):
    warn_once("slow")
    return x * 2


# %% timer_that_is_off
class Timer:
    def __init__(self, enabled):
        self.enabled = enabled

    def __enter__(self):
        if self.enabled:
            self.start = time.perf_counter()

    def __exit__(self, *error):
        if self.enabled:
            print(time.perf_counter() - self.start)


def f(x):
    with Timer(False):
        return x.relu()


# %% temporary_evaluation
net = nn.Sequential(nn.Linear(8, 8), nn.Dropout())


@contextlib.contextmanager
def evaluating(module):
    was = module.training
    module.eval()
    try:
        yield module
    finally:
        module.train(was)


def f(x):
    with evaluating(net) as frozen, torch.no_grad():
        target = frozen(x)
    return F.mse_loss(net(x), target)


# %% average_of_weights
net = nn.Linear(8, 8)
average = copy.deepcopy(net)


@torch.no_grad()
def f(x):
    for mine, theirs in zip(average.parameters(), net.parameters(), strict=True):
        mine.data.mul_(0.99).add_(theirs.data, alpha=0.01)
    return average(x)


# %% average_by_assignment
net = nn.Linear(8, 8)
average = copy.deepcopy(net)


def f(x):
    for mine, theirs in zip(average.parameters(), net.parameters(), strict=True):
        mine.data = mine.data * 0.99 + theirs.data * 0.01
    return average(x)


# %% queue_with_a_pointer
class Queue(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("queue", torch.zeros(64, 8))
        self.register_buffer("pointer", torch.zeros(1, dtype=torch.long))

    def forward(self, x):
        at = int(self.pointer)
        self.queue[at : at + len(x)] = x
        self.pointer[0] = (at + len(x)) % 64
        return x @ self.queue.T


f = Queue()


# %% initialised_by_data
class ActNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.shift = nn.Parameter(torch.zeros(8))
        self.register_buffer("ready", torch.tensor(0, dtype=torch.uint8))

    def forward(self, x):
        if self.ready.item() == 0:
            self.shift.data.copy_(-x.mean(0))
            self.ready.fill_(1)
        return x + self.shift


f = ActNorm()


# %% counter_in_a_module
class Warmup(nn.Module):
    steps = 0

    def forward(self, x):
        self.steps += 1
        return x * min(1.0, self.steps / 100)


f, SIZES = Warmup(), (3,) * 12


# %% history_in_a_list
history, SIZES = [], (3,) * 12


def f(x):
    history.append(x.mean().detach())
    return x * 2


# %% window_in_a_deque
recent, SIZES = collections.deque(maxlen=3), (3,) * 12


def f(x):
    recent.append(x.mean(0))
    return torch.stack(list(recent)).mean(0)


# %% features_by_hook
net = nn.Sequential(nn.Linear(8, 8), nn.ReLU(), nn.Linear(8, 2))
features = {}
for name, child in net.named_children():
    child.register_forward_hook(lambda _, __, out, name=name: features.__setitem__(name, out))


def f(x):
    return net(x).sum() + features["1"].mean()


# %% hook_on_the_compiled_module
class Net(nn.Module):
    def forward(self, x):
        return x * 2


f = Net()
f.register_forward_hook(lambda module, args, out: out + 1)


# %% hook_that_logs_a_norm
net, norms = nn.Linear(8, 8), {}
net.register_forward_hook(lambda module, args, out: norms.update(out=out.norm().item()))


def f(x):
    return net(x)


# %% gradient_penalty
net = nn.Linear(8, 1)


def f(x):
    x = x.clone().requires_grad_(True)
    (slope,) = torch.autograd.grad(net(x).sum(), x, create_graph=True)
    return (slope.norm(dim=1) - 1).pow(2).mean()


# %% whole_training_step
net, inputs = nn.Linear(8, 3), labelled
optimizer = torch.optim.SGD(net.parameters(), 0.1)


def f(x, y):
    loss = F.cross_entropy(net(x), y)
    loss.backward()
    optimizer.step()
    return loss


# %% weight_decay_by_name
net = nn.Sequential(nn.Linear(8, 8), nn.LayerNorm(8))


def f(x):
    decayed = (p for name, p in net.named_parameters() if not name.endswith("bias"))
    return net(x).sum() + 0.01 * sum(p.pow(2).sum() for p in decayed)


# %% reversed_gradient
class Reverse(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight):
        ctx.weight = weight
        return x.view_as(x)

    @staticmethod
    def backward(ctx, grad):
        return grad.neg() * ctx.weight, None


net = nn.Linear(8, 8)


def f(x):
    return Reverse.apply(net(x), 0.5)


# %% output_class
class Output(collections.OrderedDict):
    def __init__(self, **fields):
        super().__init__()
        for name, value in fields.items():
            if value is not None:
                self[name] = value

    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def f(x):
    out = Output(logits=x * 2, loss=None)
    return out.logits + getattr(out, "loss", 0)


# %% state_in_a_named_tuple
class State(NamedTuple):
    hidden: torch.Tensor
    steps: int


cell = nn.GRUCell(8, 8)


def f(x):
    state = State(x.new_zeros(1, 8), 0)
    for row in x.unbind(0):
        state = State(cell(row[None], state.hidden), state.steps + 1)
    return state.hidden / state.steps


# %% recurrent_encoder
class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.LSTM(8, 4, batch_first=True, bidirectional=True)

    def forward(self, x):
        return self.rnn(x[None])[0]


f = Encoder()


# %% reduction_by_enum
class Reduction(enum.Enum):
    MEAN = "mean"
    SUM = "sum"


REDUCERS = {Reduction.MEAN: torch.mean, Reduction.SUM: torch.sum}


def f(x, how="sum"):
    return REDUCERS[Reduction(how)](x)


# %% pairs_of_rows
def f(x):
    return sum(F.cosine_similarity(a, b, dim=0) for a, b in itertools.combinations(x, 2))


# %% chunks_by_generator
def chunks(x, size):
    for start in range(0, len(x), size):
        yield x[start : start + size]


def f(x):
    return torch.cat([part.softmax(0) for part in chunks(x, 2)])


# %% means_by_class
inputs = labelled


def f(x, y):
    return torch.stack([x[y == c].mean(0) for c in range(3)])


# %% means_by_unique_class
inputs = labelled


def f(x, y):
    return torch.stack([x[y == c].mean(0) for c in y.unique()])


# %% ignored_labels
inputs = labelled


def f(x, y):
    valid = y != 0
    return F.cross_entropy(x[valid], y[valid], reduction="sum") / valid.sum().clamp(min=1)


# %% hard_examples
inputs = labelled


def f(x, y):
    losses = F.cross_entropy(x, y, reduction="none")
    return losses.topk(max(1, int(0.5 * losses.numel()))).values.mean()


# %% mask_from_lengths
inputs = labelled


def f(x, lengths):
    longest = int(lengths.max()) + 1
    mask = torch.arange(longest)[None] <= lengths[:, None]
    return (x[:, :longest] * mask).sum(1)


# %% last_valid_step
inputs = labelled


def f(x, lengths):
    return torch.stack([x[row, lengths[row]] for row in range(len(x))])


# %% until_converged
def f(x):
    for _ in range(10):
        new = torch.tanh(x)
        if torch.allclose(new, x, atol=1e-2):
            break
        x = new
    return x


# %% jitter_on_failure
def f(x):
    gram = x.T @ x + torch.eye(8)
    factor, info = torch.linalg.cholesky_ex(gram)
    return torch.where(info > 0, torch.eye(8), factor)


# %% checked_arguments
def f(x):
    if x.dim() != 2:
        raise ValueError(f"expected 2 axes, got {x.dim()}")
    assert x.size(-1) % 2 == 0, f"odd width {x.size(-1)}"
    assert x.shape[0] > 0, "empty"
    a, b = x.chunk(2, dim=-1)
    return a * F.silu(b)


# %% key_from_a_size
masks = {}


def f(x):
    key = f"{x.size(0)}_{x.device}"
    if key not in masks:
        masks[key] = torch.ones(len(x), len(x)).tril()
    return masks[key] @ x


# %% mask_cached_by_size
@functools.lru_cache(maxsize=8)
def causal(n):
    return torch.full((n, n), float("-inf")).triu(1)


def f(x):
    return (x @ x.T + causal(x.size(0))).softmax(-1)


# %% pad_to_a_multiple
def f(x):
    extra = (4 - x.size(0) % 4) % 4
    if extra:
        x = F.pad(x, (0, 0, 0, extra))
    return x.view(-1, 4, 8).mean(1)


# %% next_power_of_two
def f(x):
    size = 2 ** math.ceil(math.log2(x.size(0)))
    return torch.fft.rfft(x, n=size, dim=0).abs()


# %% size_in_a_message
def f(x):
    note = "rows: " + str(x.shape[0])
    return x * len(note)


# %% sampled_policy
def f(x):
    policy = torch.distributions.Categorical(logits=x)
    action = policy.sample()
    return action, policy.log_prob(action), policy.entropy()


# %% seeded_noise
def f(x):
    generator = torch.Generator(device=x.device).manual_seed(0)
    return x + torch.randn(x.shape, generator=generator)


# %% layer_made_on_first_use
class Lazy(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = None

    def forward(self, x):
        if self.head is None:
            self.head = nn.Linear(x.size(1), 2)
        return self.head(x)


f = Lazy()


# %% branch_by_cond
def f(x):
    return torch.cond(x.mean() > 0, lambda t: t.cos(), lambda t: t.sin(), (x,))


# %% recomputed_block
block = nn.Sequential(nn.Linear(8, 8), nn.GELU())


def f(x):
    from torch.utils.checkpoint import checkpoint

    return x + checkpoint(block, x, use_reentrant=False)


# %% best_row
def f(x):
    best = x.sum(1).argmax().item()
    return x[best]


# %% losses_in_a_dict
inputs, WEIGHTS = labelled, {"class": 1.0, "size": 0.1}


def f(x, y):
    losses = {"class": F.cross_entropy(x, y), "size": x.norm()}
    total = sum(WEIGHTS[name] * loss for name, loss in sorted(losses.items()))
    return total, {f"train/{name}": loss.detach().item() for name, loss in losses.items()}
