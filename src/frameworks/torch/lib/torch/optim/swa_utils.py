"""A model whose weights are an average of another's, over the steps of its training."""

from __future__ import annotations

from copy import deepcopy

import _tensor
from _training.grad_mode import no_grad

from torch._api import Any, Tensor
from torch._settings import require_cpu
from torch.nn import Module
from torch.nn.modules.batchnorm import _BatchNorm
from torch.optim.lr_scheduler import LRScheduler, _for_each_group, _half_cosine, _require


def get_swa_avg_fn() -> Any:
    return lambda mean, latest, count: mean + (latest - mean) / (count + 1)


def get_ema_avg_fn(decay: float = 0.999) -> Any:
    _require(0 <= decay <= 1, f"decay must be in [0, 1], not {decay}")
    return lambda mean, latest, count: mean * decay + latest * (1 - decay)


def _for_lists(average: Any) -> Any:
    @no_grad()
    def update(means: list[Tensor], latest: list[Tensor], count: Any) -> None:
        for mean, value in zip(means, latest, strict=True):
            mean.copy_(average(mean, value, count))

    return update


def get_swa_multi_avg_fn() -> Any:
    return _for_lists(get_swa_avg_fn())


def get_ema_multi_avg_fn(decay: float = 0.999) -> Any:
    return _for_lists(get_ema_avg_fn(decay))


class AveragedModel(Module):
    def __init__(
        self,
        model: Module,
        device: Any = None,
        avg_fn: Any = None,
        multi_avg_fn: Any = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        require_cpu(device)
        assert avg_fn is None or multi_avg_fn is None, "give only one of avg_fn and multi_avg_fn"
        self.module = deepcopy(model)
        self.register_buffer("n_averaged", _tensor.fill([], "int64", 0))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    @no_grad()
    def update_parameters(self, model: Module) -> None:
        averaged = list(zip(self.module.parameters(), model.parameters(), strict=False))
        copied = list(zip(self.module.buffers(), model.buffers(), strict=True))
        if self.use_buffers:
            averaged, copied = averaged + copied, []
        if self.n_averaged == 0:
            averaged, copied = [], averaged + copied
        update = self.multi_avg_fn or _for_lists(self.avg_fn or get_swa_avg_fn())
        for dtype in dict.fromkeys([own.dtype for own, _ in averaged]):
            pairs = [
                (own.detach(), other.detach()) for own, other in averaged if own.dtype is dtype
            ]
            update(*map(list, zip(*pairs, strict=True)), self.n_averaged)
        for own, other in copied:
            own.copy_(other)
        self.n_averaged.add_(1)


@no_grad()
def update_bn(loader: Any, model: Module, device: Any = None) -> None:
    """Makes the running statistics those of one pass over the data."""
    require_cpu(device)
    modes = {module: module.training for module in model.modules()}
    momenta = {module: module.momentum for module in modes if isinstance(module, _BatchNorm)}
    if not momenta:
        return
    for norm in momenta:
        norm.reset_running_stats()
        norm.momentum = None
    model.train()
    for batch in loader:
        model(batch[0] if isinstance(batch, (list, tuple)) else batch)
    for norm, momentum in momenta.items():
        norm.momentum = momentum
    for module, mode in modes.items():
        module.train(mode)


class SWALR(LRScheduler):
    """Takes each rate to its group's `swa_lr`, and holds it there."""

    def __init__(
        self,
        optimizer: Any,
        swa_lr: Any,
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        _require(anneal_strategy in ("cos", "linear"), f"there is no strategy {anneal_strategy!r}")
        _require(isinstance(anneal_epochs, int) and anneal_epochs >= 0, "anneal_epochs is a count")
        for place, rate in enumerate(_for_each_group(optimizer, swa_lr)):
            optimizer.param_groups[place]["swa_lr"] = rate
        self._anneal_strategy, self.anneal_epochs = anneal_strategy, anneal_epochs
        super().__init__(optimizer, last_epoch)

    def _left(self, steps: int) -> float:
        """The share of the way that remains."""
        done = max(steps, 0) / self.anneal_epochs
        return _half_cosine(done) if self._anneal_strategy == "cos" else 1 - done

    def get_lr(self) -> list[Any]:
        steps = self._step_count - 1
        change = self._left(steps) / self._left(steps - 1) if steps < self.anneal_epochs else 0
        groups = self.optimizer.param_groups
        return [it["swa_lr"] + (it["lr"] - it["swa_lr"]) * change for it in groups]
