"""Model-written functions of the sorts that break, kept from the rules until their first run."""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import itertools
import logging
import math
import operator
import os
import random
import time
import warnings

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

logger = logging.getLogger("model")
SIZES = (4, 6, 9, 6)


def inputs(n):
    return (torch.randn(n, 8),)


def labelled(n):
    return torch.randn(n, 8), torch.arange(n) % 4


def sequences(n):
    return (torch.randn(2, n, 8),)


def images(n):
    return (torch.randn(2, 3, 2 * n, 2 * n),)


def tokens(n):
    return (torch.arange(2 * n).reshape(2, n) % 11,)


# %% clamp_if_overflowed
def f(hidden):
    hidden = hidden * 3
    if torch.isinf(hidden).any():
        limit = torch.finfo(hidden.dtype).max - 1000
        hidden = torch.clamp(hidden, min=-limit, max=limit)
    return hidden


# %% clamp_only_in_half_precision
def f(hidden):
    hidden = hidden * 3
    if hidden.dtype == torch.float16 and torch.isinf(hidden).any():
        hidden = torch.clamp(hidden, min=-6e4, max=6e4)
    return hidden


# %% drop_mask_that_hides_nothing
def f(scores, mask):
    if mask is not None and 0 in mask:
        scores = scores.masked_fill(mask == 0, float("-inf"))
    return scores.softmax(-1)


def inputs(n):
    return torch.randn(n, n), torch.ones(n, n).tril()


# %% optional_mask
def f(scores, mask=None):
    if mask is not None:
        scores = scores + (1.0 - mask) * torch.finfo(scores.dtype).min
    return scores.softmax(-1)


def inputs(n):
    return torch.randn(n, n), torch.ones(n, n).tril() if n > 4 else None


# %% power_iteration_until_converged
def f(w):
    v = torch.ones(w.shape[1])
    for _ in range(20):
        new = F.normalize(w.t() @ (w @ v), dim=0)
        if torch.allclose(new, v, atol=1e-3):
            break
        v = new
    return v


# %% sinkhorn_with_fixed_steps
def f(cost):
    q = torch.exp(-cost / 0.5)
    q /= q.sum()
    rows, columns = q.shape
    for _ in range(3):
        q /= q.sum(dim=0, keepdim=True) * columns
        q /= q.sum(dim=1, keepdim=True) * rows
    return q * rows


# %% adaptive_halting
class Ponder(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell, self.halt = nn.Linear(8, 8), nn.Linear(8, 1)

    def forward(self, x):
        total, steps = x.new_zeros(x.size(0), 1), 0
        while (total < 0.99).any() and steps < 5:
            x = torch.tanh(self.cell(x))
            total = total + self.halt(x).sigmoid()
            steps += 1
        return x, steps


f = Ponder()


# %% layer_drop_with_torch_rand
class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(8, 8) for _ in range(3))

    def forward(self, x):
        for layer in self.layers:
            if self.training and torch.rand([]) < 0.1:
                continue
            x = x + layer(x)
        return x


f = Encoder()


# %% layer_drop_in_evaluation
class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(8, 8) for _ in range(3))

    def forward(self, x):
        for layer in self.layers:
            skips = self.training and torch.rand([]) < 0.1
            if not skips:
                x = x + layer(x)
        return x


f = Encoder().eval()


# %% stochastic_depth_by_mask
class DropPath(nn.Module):
    rate = 0.2

    def forward(self, x):
        if self.rate == 0.0 or not self.training:
            return x
        keep = 1 - self.rate
        shape = (x.shape[0],) + (1,) * (x.ndim - 1)
        return x * x.new_empty(shape).bernoulli_(keep).div_(keep)


f = nn.Sequential(nn.Linear(8, 8), DropPath())


# %% actnorm_initialised_by_first_batch
class ActNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.shift = nn.Parameter(torch.zeros(8))
        self.register_buffer("initialized", torch.tensor(0, dtype=torch.uint8))

    def forward(self, x):
        if self.initialized.item() == 0:
            with torch.no_grad():
                self.shift.copy_(-x.mean(0))
                self.initialized.fill_(1)
        return x + self.shift


f = ActNorm()


# %% actnorm_with_python_flag
class ActNorm(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("shift", torch.zeros(8))
        self.initialized = False

    def forward(self, x):
        if not self.initialized:
            self.shift.copy_(-x.mean(0))
            self.initialized = True
        return x + self.shift


f = ActNorm()


# %% warm_up_by_step_buffer
class Warmed(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("step", torch.zeros((), dtype=torch.long))

    def forward(self, x):
        self.step += 1
        weight = 1.0 if self.step > 100 else self.step / 100
        return weight * x.pow(2).mean()


f = Warmed()


# %% python_max_of_tensor_and_number
def f(logits, target):
    positives = (target > 0).sum()
    return F.cross_entropy(logits, target, reduction="sum") / max(positives, 1)


inputs = labelled


# %% assert_no_nans
def f(x):
    y = x.softmax(-1).log()
    assert not torch.isnan(y).any(), "the log-probabilities have a NaN"
    return y


# %% assert_boxes_are_ordered
def f(boxes):
    assert (boxes[:, 2:] >= boxes[:, :2]).all()
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def inputs(n):
    corner = torch.rand(n, 2)
    return (torch.cat([corner, corner + 1], 1),)


# %% raise_for_labels_out_of_range
def f(logits, target):
    if target.max() >= logits.size(1):
        raise ValueError(f"a label is {target.max()}, but there are {logits.size(1)} classes")
    return F.nll_loss(logits.log_softmax(1), target)


inputs = labelled


# %% raise_for_wrong_shape
def f(x):
    if x.dim() != 2 or x.shape[-1] % 2:
        raise ValueError(f"expected [batch, 2k], but got {tuple(x.shape)}")
    value, gate = x.chunk(2, dim=-1)
    return value * F.gelu(gate)


# %% skip_empty_experts
class Mixture(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(8, 3)
        self.experts = nn.ModuleList([nn.Linear(8, 8) for _ in range(3)])

    def forward(self, x):
        choice, out = self.gate(x).argmax(-1), torch.zeros_like(x)
        for i, expert in enumerate(self.experts):
            (rows,) = torch.where(choice == i)
            if rows.numel() == 0:
                continue
            out.index_add_(0, rows, expert(x[rows]))
        return out


f = Mixture()


# %% dense_experts
class Mixture(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(8, 3)
        self.experts = nn.ModuleList([nn.Linear(8, 8) for _ in range(3)])

    def forward(self, x):
        top = self.gate(x).topk(2, dim=-1)
        weights = torch.zeros(len(x), 3).scatter(1, top.indices, top.values.softmax(-1))
        return sum(weights[:, i, None] * expert(x) for i, expert in enumerate(self.experts))


f = Mixture()


# %% expert_chosen_by_tensor
class Switch(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(8, 3)
        self.experts = nn.ModuleList([nn.Linear(8, 8) for _ in range(3)])

    def forward(self, x):
        return self.experts[self.gate(x.mean(0)).argmax().item()](x)


f = Switch()


# %% loss_over_valid_labels
def f(logits, target):
    valid = target != 0
    return F.cross_entropy(logits[valid], target[valid])


inputs = labelled


# %% zero_out_by_mask
def f(x):
    x = x.clone()
    x[x.abs() < 0.1] = 0
    x[:, 0] = 1.0
    return x


# %% mean_for_each_class_present
def f(features, target):
    return torch.stack([features[target == c].mean(0) for c in target.unique()])


inputs = labelled


# %% greedy_suppression
def f(x):
    order, keep = x[:, 0].argsort(descending=True), []
    while order.numel() > 0:
        best = order[0]
        keep.append(best)
        far = (x[order[1:]] - x[best]).norm(dim=1) > 3.5
        order = order[1:][far]
    return torch.stack(keep)


# %% stop_at_end_token
embed, head = nn.Embedding(11, 8), nn.Linear(8, 11)


@torch.no_grad()
def f(ids):
    for _ in range(3):
        following = head(embed(ids).mean(1)).argmax(-1, keepdim=True)
        ids = torch.cat((ids, following), dim=1)
        if (following == 10).all():
            break
    return ids


inputs = tokens


# %% nucleus_sampling
def f(logits):
    ordered, indices = torch.sort(logits / 0.8, descending=True)
    remove = ordered.softmax(-1).cumsum(-1) > 0.9
    remove[..., 1:] = remove[..., :-1].clone()
    remove[..., 0] = False
    logits = logits.masked_fill(remove.scatter(1, indices, remove), -float("inf"))
    return torch.multinomial(logits.softmax(-1), num_samples=1)


# %% branch_by_cond
def f(x):
    return torch.cond(x.norm() > 5, lambda x: x / x.norm(), lambda x: x * 1.0, (x,))


# %% same_inputs_by_equal
def f(query, key):
    if torch.equal(query, key):
        return query @ query.T
    return query @ key.T


def inputs(n):
    return torch.randn(n, 8), torch.randn(n, 8)


# %% same_inputs_by_identity
def f(query, key):
    if query is key:
        return query @ query.T
    return query @ key.T


def inputs(n):
    query = torch.randn(n, 8)
    return query, query if n < 9 else torch.randn(n, 8)


# %% accuracy_as_number
def f(logits, target):
    loss = F.cross_entropy(logits, target)
    correct = logits.argmax(1).eq(target).sum().item()
    return loss, 100.0 * correct / target.size(0)


inputs = labelled


# %% losses_in_a_dict_of_numbers
def f(logits, target):
    losses = {"class": F.cross_entropy(logits, target), "z": logits.logsumexp(-1).square().mean()}
    return sum(losses.values()), {name: float(value) for name, value in losses.items()}


inputs = labelled


# %% average_meter
class AverageMeter:
    def __init__(self):
        self.total, self.count, self.average = 0.0, 0, 0.0

    def update(self, value, n=1):
        self.total += value * n
        self.count += n
        self.average = self.total / self.count


meter = AverageMeter()


def f(logits, target):
    loss = F.cross_entropy(logits, target)
    meter.update(loss.item(), logits.size(0))
    return loss


inputs = labelled


# %% mask_up_to_longest
def f(lengths):
    longest = int(lengths.max().item())
    return torch.arange(longest)[None, :] < lengths[:, None]


def inputs(n):
    return (torch.arange(n) + 2,)


# %% slice_each_by_length
def f(x, lengths):
    return torch.stack([x[i, :length].sum(0) for i, length in enumerate(lengths.tolist())])


def inputs(n):
    return torch.randn(2, n, 8), torch.tensor([n, n - 2])


# %% loop_to_a_count_in_a_tensor
def f(x, steps):
    for _ in range(steps.item()):
        x = x - 0.1 * x.tanh()
    return x


def inputs(n):
    return torch.randn(3, 8), torch.tensor(n)


# %% split_by_counts
def f(x, counts):
    return [part.sum(0) for part in x.split(counts.tolist())]


def inputs(n):
    return torch.randn(n, 8), torch.tensor([1, n - 1])


# %% length_regulator
def f(x, durations):
    return torch.repeat_interleave(x, durations, dim=0)


def inputs(n):
    return torch.randn(n, 8), torch.arange(n) % 3 + 1


# %% stop_when_loss_is_not_finite
def f(logits, target):
    loss = F.cross_entropy(logits, target)
    if not math.isfinite(loss.item()):
        raise FloatingPointError("the loss diverged")
    return loss


inputs = labelled


# %% psnr_through_math
def f(x):
    error = F.mse_loss(x.tanh(), x).item()
    return 10 * math.log10(1 / error)


# %% quantize_by_scale_item
def f(x):
    scale = x.abs().max().item() / 127
    return (x / scale).round().clamp(-128, 127) * scale


# %% label_names
NAMES = {0: "cat", 1: "dog", 2: "bird", 3: "fish"}


def f(x):
    return [NAMES[i] for i in x[:, :4].argmax(1).tolist()]


# %% track_best_score
class Tracker(nn.Module):
    best = -1e9

    def forward(self, x):
        score = x.mean().item()
        if score > self.best:
            self.best = score
        return x - score


f = Tracker()


# %% sigma_by_step_index
class Scheduler:
    def __init__(self):
        self.timesteps = torch.arange(10, 0, -1)
        self.sigmas = torch.linspace(1, 0, 11)

    def step(self, sample, t):
        index = (self.timesteps == t).nonzero()[0].item()
        return sample * (self.sigmas[index + 1] - self.sigmas[index])


f = Scheduler().step


def inputs(n):
    return torch.randn(2, 8), torch.tensor(n)


# %% gather_schedule_by_tensor
alphas = torch.cumprod(1 - torch.linspace(1e-4, 0.02, 50), 0)


def f(x, t):
    a = alphas.to(x.device)[t].reshape(-1, *[1] * (x.dim() - 1))
    return a.sqrt() * x + (1 - a).sqrt() * torch.randn_like(x)


inputs = labelled


# %% queue_pointer
class Queue(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("queue", torch.zeros(64, 8))
        self.register_buffer("pointer", torch.zeros(1, dtype=torch.long))

    @torch.no_grad()
    def forward(self, keys):
        at = int(self.pointer)
        self.queue[at : at + len(keys)] = keys
        self.pointer[0] = (at + len(keys)) % 64
        return keys @ self.queue.T


f = Queue()


# %% one_hot_without_class_count
def f(logits, target):
    return F.one_hot(target).float().mean(0) * logits.mean()


inputs = labelled


# %% confusion_matrix
def f(logits, target):
    pairs = target * 8 + logits.argmax(1)
    return torch.bincount(pairs, minlength=64)[:64].float()


inputs = labelled


# %% print_shape
def f(x):
    x = x.relu()
    print("after relu:", x.shape)
    return x.sum(1)


# %% print_if_verbose
class Block(nn.Linear):
    verbose = False

    def forward(self, x):
        if self.verbose:
            print(f"{type(self).__name__} got {x.shape}")
        return super().forward(x)


f = Block(8, 4)


# %% logger_debug
def f(x):
    logger.debug("batch of %d", x.shape[0])
    return F.layer_norm(x, x.shape[-1:])


# %% logger_behind_level_test
def f(x):
    if logger.isEnabledFor(logging.DEBUG):
        logger.debug("mean %s", x.mean())
    return F.silu(x)


# %% root_logger_warning
def f(x, window=5):
    if x.shape[0] > window:
        logging.warning("cutting the input to %d rows", window)
        x = x[-window:]
    return x.cumsum(0)


# %% log_unless_compiling
def f(x):
    if not torch.compiler.is_compiling():
        logger.info("largest activation: %.3f", x.max().item())
    return x.sigmoid()


# %% deprecation_warning
def f(x, **kwargs):
    if "padding_mask" not in kwargs:
        warnings.warn("pass padding_mask", FutureWarning, stacklevel=2)
    return x.tanh()


# %% warning_once_by_cache
@functools.lru_cache(None)
def warning_once(message):
    logger.warning(message)


def f(x):
    warning_once("falling back to the slow path")
    return x @ x.T


# %% silence_warnings
def f(x):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return x.std(0)


# %% formatted_loss
def f(logits, target):
    loss = F.cross_entropy(logits, target)
    return loss, f"loss={loss.item():.4f}"


inputs = labelled


# %% formatted_keys
def f(x):
    out = {}
    for level, stride in enumerate((1, 2, 4), start=2):
        out[f"p{level}"] = x[:, ::stride]
        out["p{}_mean".format(level)] = x[:, ::stride].mean()
    return {key.upper(): value for key, value in out.items() if not key.endswith("4_mean")}


# %% timed_forward
timings = []


def f(x):
    start = time.perf_counter()
    y = x @ x.T
    timings.append(time.perf_counter() - start)
    return y


# %% profiler_range
def f(x):
    with torch.profiler.record_function("attention"):
        return (x @ x.T).softmax(-1) @ x


# %% append_to_a_file
def f(x):
    y = x.square().mean()
    with open(os.devnull, "a") as log:
        log.write("step\n")
    return y


# %% environment_switch
def f(x):
    if os.environ.get("MODEL_EXACT_GELU", "0") == "1":
        return F.gelu(x)
    return F.gelu(x, approximate="tanh")


# %% history_of_detached_losses
history = collections.defaultdict(list)


def f(x):
    loss = x.abs().mean()
    history["l1"].append(loss.detach())
    return loss


# %% numpy_constants
def f(x):
    return 0.5 * x * (1 + torch.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


# %% numpy_prod_of_shape
def f(x):
    return x.view(-1, int(np.prod(x.shape[1:]))).sum(1)


inputs = sequences


# %% numpy_position_table
def f(x):
    angles = np.arange(x.shape[0])[:, None] / np.power(10000, np.arange(4) / 4)
    table = np.concatenate([np.sin(angles), np.cos(angles)], axis=1)
    return x + torch.from_numpy(table).float()


# %% numpy_round_trip
def f(x):
    values = x.detach().cpu().numpy()
    return torch.tensor(np.clip(values - values.mean(axis=0), -1, 1))


# %% numpy_branch_on_metric
def f(x):
    spread = np.std(x.detach().numpy())
    return x / float(spread) if spread > 0.5 else x


# %% mixup_with_numpy_beta
def f(x):
    weight = np.random.beta(0.4, 0.4)
    return weight * x + (1 - weight) * x[torch.randperm(x.size(0))]


# %% numpy_generator_noise
generator = np.random.default_rng(0)


def f(x):
    return x + torch.as_tensor(generator.normal(size=8), dtype=x.dtype)


# %% numpy_layer_drop
def f(x):
    if np.random.uniform(0, 1) < 0.1:
        return x
    return x + x.relu()


# %% numpy_array_as_attribute
class Normalize(nn.Module):
    def __init__(self):
        super().__init__()
        self.mean = np.array([0.485, 0.456, 0.406], dtype=np.float32)

    def forward(self, x):
        return x - torch.from_numpy(self.mean).view(1, 3, 1, 1)


f, inputs = Normalize(), images


# %% numpy_percentile_threshold
def f(x):
    cut = np.percentile(x.abs().numpy(), 90)
    return x.clamp(-float(cut), float(cut))


# %% numpy_offsets_for_slices
WIDTHS = [2, 3, 3]


def f(x):
    ends = np.cumsum(WIDTHS).tolist()
    return [x[:, end - width : end].sum(1) for end, width in zip(ends, WIDTHS)]


# %% teacher_forcing
cell = nn.GRUCell(8, 8)


def f(x):
    state = x[:, 0]
    for t in range(3):
        state = cell(x[:, t] if random.random() < 0.5 else state, state)
    return state


inputs = sequences


# %% random_gain
def f(x):
    return x * random.uniform(0.9, 1.1)


# %% seeded_inside
def f(x):
    torch.manual_seed(0)
    return x + torch.randn_like(x)


# %% own_generator
def f(x):
    generator = torch.Generator().manual_seed(1)
    return x + torch.randn(x.shape, generator=generator)


# %% rotary_cache_that_grows
class Rotary(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("frequencies", 1.0 / 100 ** (torch.arange(8) / 8), persistent=False)
        self.cached_length, self.cos = 0, None

    def forward(self, x):
        length = x.shape[1]
        if length > self.cached_length:
            self.cached_length = length
            self.cos = torch.outer(torch.arange(length).float(), self.frequencies).cos()
        return x * self.cos[:length]


f, inputs = Rotary(), sequences


# %% rotary_cache_by_position_ids
class Rotary(nn.Module):
    longest = 8

    def forward(self, x, positions):
        length = torch.max(positions) + 1
        base = 100.0 * length / self.longest if length > self.longest else 100.0
        return x * (positions[:, None] / base).cos()


f = Rotary()


def inputs(n):
    return torch.randn(n, 8), torch.arange(n)


# %% masks_in_a_dict_by_size
masks = {}


def f(x):
    n = x.size(0)
    if n not in masks:
        masks[n] = torch.ones(n, n, dtype=torch.bool).triu(1)
    return (x @ x.T).masked_fill(masks[n], -1e9)


# %% window_by_lru_cache
@functools.lru_cache(maxsize=8)
def window(width, device):
    return torch.linspace(0, math.pi, width, device=device).sin()


def f(x):
    return x * window(x.shape[-1], x.device)


# %% cached_property_table
class Positions(nn.Module):
    @functools.cached_property
    def table(self):
        return torch.arange(8.0).sin()

    def forward(self, x):
        return x + self.table


f = Positions()


# %% key_value_cache_object
class Cache:
    def __init__(self):
        self.keys = []

    def update(self, key, layer):
        if len(self.keys) <= layer:
            self.keys.append(key)
        else:
            self.keys[layer] = torch.cat([self.keys[layer], key], dim=-2)
        return self.keys[layer]


cache = Cache()


def f(x):
    for layer in range(2):
        keys = cache.update(x, layer)
        x = F.scaled_dot_product_attention(x, keys, keys)
    return x


def inputs(n):
    return (torch.randn(2, 1, 8),)


# %% static_cache_with_start_position
class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.keys = torch.zeros(16, 8)

    def forward(self, x, start):
        self.keys[start : start + 1] = x
        return x @ self.keys[: start + 1].T


f = Attention()


def inputs(n):
    return torch.randn(1, 8), n


# %% buffer_registered_in_forward
class Causal(nn.Module):
    def forward(self, x):
        if not hasattr(self, "ramp"):
            self.register_buffer("ramp", torch.arange(8.0), persistent=False)
        return x * self.ramp


f = Causal()


# %% layer_built_in_forward
class Head(nn.Module):
    projection = None

    def forward(self, x):
        if self.projection is None:
            object.__setattr__(self, "projection", nn.Linear(x.shape[-1], 2))
        return self.projection(x)


f = Head()


# %% parameter_made_in_forward
def f(x):
    gamma = nn.Parameter(torch.ones(8))
    return x * gamma


# %% loss_module_made_in_forward
def f(logits, target):
    criterion = nn.CrossEntropyLoss(label_smoothing=0.1)
    return criterion(nn.ReLU()(logits).view(-1, 8), target.view(-1))


inputs = labelled


# %% cache_by_data_pointer
norms, weight = {}, torch.randn(8, 8)


def f(x):
    key = weight.data_ptr()
    if key not in norms:
        norms[key] = weight.norm()
    return x @ weight / norms[key]


# %% recent_frames_in_a_deque
recent = collections.deque(maxlen=2)


def f(x):
    recent.append(x.mean(0))
    return x - torch.stack(list(recent)).mean(0)


# %% counter_of_calls
class Annealed(nn.Module):
    def __init__(self):
        super().__init__()
        self.updates = 0

    def forward(self, x):
        self.updates += 1
        return F.softmax(x / max(2.0 * 0.99**self.updates, 0.5), dim=-1)


f = Annealed()


# %% a_name_for_each_call
def f(x, task):
    return {task: x.mean()}


def inputs(n):
    return torch.randn(4, 8), f"task{n}"


SIZES = range(10)


# %% lists_of_growing_length
def f(features):
    return torch.cat([each.mean(0) for each in features])


def inputs(n):
    return ([torch.randn(3, 8) for _ in range(n)],)


# %% batch_of_one_among_others
f = nn.Sequential(nn.Linear(8, 16), nn.GELU(), nn.Dropout(0.1), nn.Linear(16, 2))
SIZES = (8, 8, 5, 1, 7)


# %% features_by_forward_hook
features = {}
f = nn.Sequential(nn.Linear(8, 8), nn.ReLU(), nn.Linear(8, 2))
f[1].register_forward_hook(lambda module, args, output: features.update(hidden=output.detach()))


# %% statistics_by_forward_hook
def watch(module, args, output):
    if output.abs().max() > 1e4:
        logger.warning("%s overflows", module)


f = nn.Sequential(nn.Linear(8, 8), nn.ReLU())
f[0].register_forward_hook(watch)


# %% pre_hook_that_casts
f = nn.Sequential(nn.LayerNorm(8), nn.Linear(8, 2))
f[0].register_forward_pre_hook(lambda module, args: tuple(each.float() for each in args))


# %% hook_added_and_removed_in_call
net = nn.Sequential(nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 2))


def f(x):
    seen = []
    handle = net[1].register_forward_hook(lambda module, args, output: seen.append(output))
    try:
        return net(x), seen[0]
    finally:
        handle.remove()


# %% gradient_scaled_by_tensor_hook
layer = nn.Linear(8, 8)


def f(x):
    hidden = layer(x)
    if hidden.requires_grad:
        hidden.register_hook(lambda gradient: gradient * 0.1)
    return hidden.sum()


# %% full_backward_hook
f = nn.Sequential(nn.Linear(8, 8), nn.Linear(8, 2))
f[1].register_full_backward_hook(lambda module, given, got: None)


# %% retain_grad_for_saliency
layer = nn.Linear(8, 8)


def f(x):
    hidden = layer(x)
    hidden.retain_grad()
    return hidden, hidden.relu().sum()


# %% gradient_reversal
class Reverse(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, strength):
        ctx.strength = strength
        return x.view_as(x)

    @staticmethod
    def backward(ctx, gradient):
        return gradient.neg() * ctx.strength, None


layer = nn.Linear(8, 8)


def f(x):
    return Reverse.apply(layer(x), 0.5).sum()


# %% function_that_branches_in_backward
class SafeSign(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.sign()

    @staticmethod
    def backward(ctx, gradient):
        (x,) = ctx.saved_tensors
        if gradient.isnan().any():
            return torch.zeros_like(x)
        return gradient * (x.abs() <= 1)


layer = nn.Linear(8, 8)


def f(x):
    return SafeSign.apply(layer(x))


# %% whole_training_step
net = nn.Linear(8, 4)
optimizer = torch.optim.SGD(net.parameters(), lr=0.1)


def f(x, target):
    optimizer.zero_grad()
    loss = F.cross_entropy(net(x), target)
    loss.backward()
    optimizer.step()
    return loss.detach()


inputs = labelled


# %% accumulate_gradients
net = nn.Linear(8, 4)


def f(x, target):
    loss = F.cross_entropy(net(x), target) / 4
    loss.backward()
    return loss.detach()


inputs = labelled


# %% gradient_penalty
critic = nn.Sequential(nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 1))


def f(x):
    x = x.detach().requires_grad_(True)
    (slope,) = torch.autograd.grad(critic(x).sum(), x, create_graph=True)
    return (slope.norm(2, dim=1) - 1).pow(2).mean()


# %% moving_average_of_weights
student = nn.Linear(8, 4)
teacher = copy.deepcopy(student).requires_grad_(False)


def f(x):
    with torch.no_grad():
        for mine, theirs in zip(teacher.parameters(), student.parameters()):
            mine.mul_(0.99).add_(theirs, alpha=0.01)
        target = teacher(x)
    return F.mse_loss(student(x), target)


# %% copy_of_model_in_call
net = nn.Linear(8, 4)


def f(x):
    reference = copy.deepcopy(net)
    return (net(x) - reference(x).detach()).square().mean()


# %% weight_decay_by_name
net = nn.Sequential(nn.Linear(8, 8), nn.LayerNorm(8))


def f(x):
    decay = sum(p.pow(2).sum() for name, p in net.named_parameters() if "bias" not in name)
    return net(x).mean() + 1e-4 * decay


# %% clip_gradients
net = nn.Linear(8, 4)
net(torch.ones(8)).sum().backward()


def f(x):
    return nn.utils.clip_grad_norm_(net.parameters(), 1.0) + x.mean()


# %% freeze_in_forward
class Tuned(nn.Module):
    def __init__(self):
        super().__init__()
        self.backbone, self.head = nn.Linear(8, 8), nn.Linear(8, 2)

    def forward(self, x):
        for parameter in self.backbone.parameters():
            parameter.requires_grad = False
        return self.head(self.backbone(x))


f = Tuned()


# %% eval_inside_forward
class Frozen(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.BatchNorm1d(8)

    def forward(self, x):
        self.norm.eval()
        with torch.set_grad_enabled(False):
            return self.norm(x)


f = Frozen()


# %% weights_masked_through_data
class Masked(nn.Linear):
    def forward(self, x):
        self.weight.data *= torch.ones(8, 8).tril()
        return F.linear(x, self.weight, self.bias)


f = Masked(8, 8)


# %% checkpointed_blocks
from torch.utils.checkpoint import checkpoint

blocks = nn.ModuleList([nn.Sequential(nn.Linear(8, 8), nn.GELU()) for _ in range(2)])


def f(x):
    for block in blocks:
        x = checkpoint(block, x, use_reentrant=False)
    return x


# %% checkpoint_with_side_effect
from torch.utils.checkpoint import checkpoint


class Block(nn.Linear):
    def forward(self, x):
        y = super().forward(x)
        self.auxiliary_loss = y.square().mean()
        return y


block = Block(8, 8)


def f(x):
    return checkpoint(block, x, use_reentrant=False).sum() + block.auxiliary_loss


# %% autocast_turned_off
def f(x):
    kind = x.device.type if x.device.type != "mps" else "cpu"
    with torch.autocast(device_type=kind, enabled=False):
        return (x.float() @ x.float().T).to(x.dtype)


# %% generator_of_chunks
def chunks(x, width):
    for start in range(0, x.shape[1], width):
        yield x[:, start : start + width]


def f(x):
    return torch.stack([part.logsumexp(1) for part in chunks(x, 4)], 1)


# %% generator_as_the_function
def f(x):
    for _ in range(2):
        x = x.tanh()
        yield x


def main():
    stream = torch.compile(lambda x: f(x), backend="eager", fullgraph=True)
    for n in SIZES:
        list(stream(*inputs(n)))


# %% batches_from_an_outside_generator
def noise():
    while True:
        yield torch.randn(8)


source = noise()


def f(x):
    return x + next(source)


# %% device_of_first_parameter
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(8, 8)

    @property
    def dtype(self):
        return next(self.parameters()).dtype

    def forward(self, x):
        return self.layer(x.to(next(self.parameters()).device, self.dtype))


f = Net()


# %% own_context_manager
class Adapter(nn.Linear):
    enabled = True

    @contextlib.contextmanager
    def disabled(self):
        self.enabled = False
        try:
            yield
        finally:
            self.enabled = True

    def forward(self, x):
        return x + super().forward(x) if self.enabled else x


adapter = Adapter(8, 8)


def f(x):
    with adapter.disabled():
        reference = adapter(x)
    return adapter(x) - reference


# %% any_over_tensors
def f(x):
    parts = x.chunk(2, 1)
    if any(part.sum() > 100 for part in parts):
        return x * 0
    return parts[0] * parts[1]


# %% itertools_and_reduce
def f(x):
    heads = x.split(2, dim=1)
    products = [a * b for a, b in itertools.combinations(heads, 2)]
    return functools.reduce(operator.add, itertools.chain(heads, products))


# %% beams_sorted_by_score
def f(x):
    beams = [(x[i].sum(), x[i]) for i in range(3)]
    return sorted(beams, key=lambda beam: beam[0], reverse=True)[0][1]


# %% levels_sorted_by_name
def f(maps):
    names = sorted(maps, key=lambda name: int(name.split("_")[-1]))
    return torch.cat([maps[name] for name in names], 1)


def inputs(n):
    return ({"level_10": torch.randn(n, 2), "level_9": torch.randn(n, 3)},)


# %% dataclass_output
@dataclasses.dataclass
class Output:
    logits: torch.Tensor
    loss: torch.Tensor | None = None
    extras: dict = dataclasses.field(default_factory=dict)

    def __post_init__(self):
        self.extras["rows"] = self.logits.shape[0]


def f(logits, target):
    return dataclasses.replace(Output(logits * 2), loss=F.cross_entropy(logits, target))


inputs = labelled


# %% enum_and_namedtuple
class Pooling(enum.Enum):
    MEAN = "mean"
    FIRST = "first"


Pooled = collections.namedtuple("Pooled", "vector length")


def f(x, how="mean"):
    vector = x.mean(1) if Pooling(how) is Pooling.MEAN else x[:, 0]
    return Pooled(vector, x.shape[1])._replace(vector=F.normalize(vector))


inputs = sequences


# %% class_defined_in_call
def f(x):
    class Result:
        pass

    result = Result()
    result.hidden = x.relu()
    return result.hidden


# %% config_with_attribute_access
class Config(dict):
    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


config = Config(activation="relu", scale=2)


def f(x):
    return getattr(F, config.activation)(x) * config.scale + getattr(config, "offset", 0)


# %% arguments_by_signature
import inspect

layer = nn.Linear(8, 8)


def f(x):
    accepted = inspect.signature(layer.forward).parameters
    extra = {key: value for key, value in {"mask": None}.items() if key in accepted}
    return layer(x, **extra)


# %% optional_import
def f(x):
    try:
        from fused_kernels_for_gpu import rms_norm
    except ImportError:
        return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6)
    return rms_norm(x)


# %% retry_after_shape_error
def f(x):
    try:
        return x.view(-1, 5)
    except RuntimeError:
        return x.flatten()


# %% settings_from_json
import json

SETTINGS = '{"scale": 0.5}'


def f(x):
    return x * json.loads(SETTINGS)["scale"]


# %% guarded_by_a_lock
import threading

lock, totals = threading.Lock(), {"rows": 0}


def f(x):
    with lock:
        totals["rows"] += 1
    return x + 1


# %% collect_garbage
import gc


def f(x):
    scores = x @ x.T
    out = scores.softmax(-1) @ x
    del scores
    gc.collect()
    return out


# %% disabled_helper
@torch.compiler.disable
def bucket(x):
    return x.round()


def f(x):
    return bucket(x * 4) / 4


# %% recurrent_layer
class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.lstm = nn.Embedding(11, 8), nn.LSTM(8, 8, batch_first=True)

    def forward(self, ids):
        return self.lstm(self.embed(ids))[0][:, -1]


f, inputs = Tagger(), tokens


# %% cell_unrolled_over_time
cell = nn.LSTMCell(8, 8)


def f(x):
    state, outputs = None, []
    for step in x.unbind(1):
        state = cell(step, state)
        outputs.append(state[0])
    return torch.stack(outputs, 1)


inputs = sequences


# %% pad_to_a_multiple_of_the_window
conv = nn.Conv2d(3, 4, 3, padding=1)


def f(x):
    height, width = x.shape[-2:]
    if height % 8 or width % 8:
        x = F.pad(x, (0, -width % 8, 0, -height % 8))
    return F.interpolate(conv(x), size=(height, width), mode="bilinear", align_corners=False)


inputs = images


# %% grid_side_from_token_count
def f(x):
    side = int(math.sqrt(x.shape[1]))
    return F.avg_pool2d(x.transpose(1, 2).reshape(2, 8, side, side), 2).flatten(2)


def inputs(n):
    return (torch.randn(2, n * n, 8),)


# %% sizes_kept_in_a_tensor
def f(x, shapes):
    height, width = shapes[0]
    if height * width != x.shape[0]:
        raise ValueError("the shapes do not add up")
    return x.view(height, width, 8).mean(0)


def inputs(n):
    return torch.randn(2 * n, 8), torch.tensor([[2, n]])


# %% legacy_constructors
from torch.autograd import Variable


def f(x):
    noise = Variable(torch.FloatTensor(x.size()).normal_())
    return x + noise.type_as(x)


# %% policy_distribution
policy = nn.Linear(8, 3)


def f(x):
    distribution = torch.distributions.Categorical(logits=policy(x))
    action = distribution.sample()
    return action, distribution.log_prob(action)


# %% attribute_on_a_tensor
def f(x):
    y = x * 2
    y.is_scaled = True
    return y + 1 if getattr(y, "is_scaled", False) else y


# %% global_step_and_schedule
step = 0


def f(x):
    global step
    step += 1
    return x * (0.5 + 0.5 * math.cos(math.pi * step / 100))


# %% codebook_with_dead_codes
class Codebook(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("codes", torch.randn(5, 8))

    def forward(self, x):
        nearest = torch.cdist(x, self.codes).argmin(1)
        dead = F.one_hot(nearest, 5).sum(0) == 0
        if self.training and torch.any(dead):
            self.codes[dead] = x.mean(0)
        return x + (self.codes[nearest] - x).detach()


f = Codebook()


# %% loss_weight_by_match
def f(x, reduction):
    match reduction:
        case "mean" | "average":
            return x.mean()
        case ("top", int(k)):
            return x.flatten().topk(k).values.mean()
        case _:
            return x


def inputs(n):
    return torch.randn(4, 8), "mean" if n == 4 else ("top", n)


# %% loss_or_zero
def f(x):
    hard = F.relu(x - 1).sum()
    return (hard or x.sum() * 0) / len(x)
