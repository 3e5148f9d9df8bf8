"""Evaluates an expression about PyTorch's training: optimizers, schedules, loaders and scaling."""

import collections
import io
import math
import sys
import warnings
from typing import Any

import numpy as np
import torch
from of_torch import filled
from operands import after, wavy
from torch import nn, optim
from torch.utils import data

STEPS = 20
Pair = collections.namedtuple("Pair", "first second")
NETS = {
    "mlp": lambda: [nn.Flatten(), nn.Linear(16, 5), nn.Tanh(), nn.Linear(5, 3)],
    "conv": lambda: (
        [nn.Conv2d(1, 2, 3, bias=False), nn.BatchNorm2d(2), nn.GELU()]
        + [nn.Flatten(), nn.Linear(8, 3)]
    ),
    "norm": lambda: [nn.Flatten(), nn.Linear(16, 6), nn.SiLU(), nn.LayerNorm(6), nn.Linear(6, 3)],
    "bare": lambda: [nn.Flatten(), nn.Linear(16, 5, False), nn.Tanh(), nn.Linear(5, 3, False)],
}


def plain(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return [str(value.dtype), list(value.shape), value.tolist()]
    if isinstance(value, dict):  # Its dtype would loosen the comparison of all beside it.
        pairs = [(k, float(v) if k == "step" else v) for k, v in value.items()]
        return [type(value).__name__, *sorted([[str(k), plain(v)] for k, v in pairs])]
    if isinstance(value, (list, tuple)):
        return [type(value).__name__, *map(plain, value)]
    return float(value) if type(value) is int else value


def through_a_file(value: Any) -> Any:
    torch.save(value, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()))


def _train(rule: Any, schedule: Any, net: str, dtype: Any, clip: Any, capture: Any) -> Any:
    model, losses = filled(nn.Sequential(*NETS[net]())).to(dtype), []
    saved: Any = None
    for half in range(2):  # The second goes on from the state that the first saved.
        optimizer = rule(list(model.parameters()))
        scheduler = schedule and schedule(optimizer)
        parts = [optimizer, scheduler] if scheduler else [optimizer]
        for part, state in zip(parts, saved or (), strict=False):
            part.load_state_dict(state)

        def step(x: Any, y: Any, optimizer: Any = optimizer, scheduler: Any = scheduler) -> Any:
            def closure() -> Any:
                optimizer.zero_grad()
                loss = ((model(x) - y) ** 2).mean()
                loss.backward()
                if clip:
                    clip(model.parameters())
                return loss

            loss = optimizer.step(closure)
            if scheduler:
                scheduler.step()
            return loss.detach()

        step = capture(step)
        for at in range(half * STEPS // 2, (half + 1) * STEPS // 2):
            x, y = [torch.tensor(wavy(at % 3, *it)).to(dtype) for it in ([4, 1, 4, 4], [4, 3])]
            losses.append(step(x, y))
        saved = through_a_file([part.state_dict() for part in parts])
    return [torch.stack(losses), list(model.state_dict().values()), saved[0]]


def trained(
    rule: Any, schedule: Any = None, net: str = "mlp", dtype: Any = torch.float64, clip: Any = None
) -> Any:
    """The losses of some steps, and then the weights and the optimizer's state."""
    result = _train(rule, schedule, net, dtype, clip, lambda step: step)
    if "--captured" in sys.argv:
        import sotto

        sotto.assert_same(_train(rule, schedule, net, dtype, clip, torch.compile), result)
    return result


def sgd(**options: Any) -> Any:
    groups = [{"params": [nn.Parameter(torch.ones(1))], "lr": rate} for rate in (0.1, 0.5)]
    return optim.SGD([{**group, **options} for group in groups], momentum=0.5)


def rates(schedule: Any, arguments: Any = ((),) * STEPS, **options: Any) -> Any:
    """The groups after each step, which may take an argument; and then the scheduler's state."""
    scheduler, seen = schedule(optimizer := sgd(**options)), []
    for given in arguments:
        seen += [scheduler.get_last_lr(), optimizer.state_dict()["param_groups"]]
        optimizer.step()
        scheduler.step(*(given if isinstance(given, tuple) else [given]))
    return [seen, through_a_file(scheduler.state_dict())]


def scaled(factors: list[float], **options: Any) -> Any:
    """Steps whose losses are multiplied by these."""
    weight = nn.Parameter(torch.tensor([1.0, 2.0]))
    optimizer, scaler = optim.SGD([weight], 0.1), torch.amp.GradScaler(**options)
    seen = []
    for factor in factors:
        optimizer.zero_grad(set_to_none=False)
        scaler.scale((weight * weight).sum() * factor).backward()
        scaler.step(optimizer)
        scaler.update()
        seen.append([weight.detach().clone(), scaler.get_scale(), scaler.state_dict()])
    return seen


def with_gradients(change: Any) -> Any:
    params = [nn.Parameter(torch.ones(shape).double()) for shape in ([2, 3], [4], [], [2])]
    for seed, param in enumerate(params[:3]):
        param.grad = torch.tensor(wavy(seed + 1, *param.shape))
    return [change(params), [param.grad for param in params]]


def averaged(**options: Any) -> Any:
    model = filled(nn.Sequential(*NETS["conv"]()))
    mean, batches = optim.swa_utils.AveragedModel(model, **options), []
    for seed in range(4):
        batches.append(torch.tensor(wavy(seed, 4, 1, 4, 4)))
        model(batches[-1]).square().mean().backward()
        optim.SGD(model.parameters(), 0.1).step()
        mean.update_parameters(model)
    before = through_a_file(mean.state_dict())
    optim.swa_utils.update_bn(batches, mean)
    return [before, mean.state_dict()]


class Stream(data.IterableDataset):
    def __iter__(self) -> Any:
        info = data.get_worker_info()
        return iter(
            range(7) if info is None else range(10 * info.id, 10 * info.id + 3 + 2 * info.id)
        )

    def __len__(self) -> int:
        return 7


def of_torch_training(text: str) -> Any:
    warnings.simplefilter("ignore")
    names = globals() | {"O": optim, "S": optim.lr_scheduler, "D": data, "U": nn.utils, "np": np}
    names.update(T=torch.tensor, after=after, inf=math.inf, nan=math.nan)
    names.update(p=nn.Parameter(torch.ones(2)), q=nn.Parameter(torch.ones(2, 2)))
    names.update(xs=[torch.tensor(wavy(1, 3)), torch.tensor(wavy(2, 2, 2))])
    names.update(ys=[torch.tensor(wavy(3, 3)), torch.tensor(wavy(4, 2, 2))])
    return plain(eval(text, names))
