"""Scales a loss up and its gradients down again, and skips a step in which they overflowed."""

from __future__ import annotations

import warnings

import _tensor
from _training.grad_mode import no_grad

from torch._api import Any, Tensor, function
from torch._settings import require_cpu

_OPTIONS = "growth_factor", "backoff_factor", "growth_interval"


@function
class GradScaler:
    """For CUDA it does nothing, as there is no GPU. On the CPU, whether to step is a break."""

    _scale: Tensor
    _growth_tracker: Tensor  # how many steps in a row have not overflowed
    _growth_factor: float
    _backoff_factor: float
    _growth_interval: int

    def __init__(
        self,
        device: str | None = None,
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        self._device = device or "cuda"
        if enabled and self._device == "cuda":
            depth = 2 + (type(self) is not GradScaler)
            warnings.warn("GradScaler is disabled, since CUDA is not available", stacklevel=depth)
        self._enabled = enabled and self._device != "cuda"
        if self._enabled:
            require_cpu(device)
            assert backoff_factor < 1 < growth_factor, "the factors must be on either side of 1"
            options = dict(
                zip(_OPTIONS, (growth_factor, backoff_factor, growth_interval), strict=True)
            )
            self.load_state_dict({"scale": init_scale, "_growth_tracker": 0, **options})
        # Since the last `update`: for each optimizer whether it overflowed, and those that stepped.
        self._overflows: dict[Any, Tensor] = {}
        self._stepped: list[Any] = []

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        return self._scale.item() if self._enabled else 1.0

    def scale(self, outputs: Any) -> Any:
        if not self._enabled:
            return outputs
        if isinstance(outputs, (list, tuple)):
            return type(outputs)([self.scale(each) for each in outputs])
        return outputs * self._scale if isinstance(outputs, Tensor) else map(self.scale, outputs)

    def unscale_(self, optimizer: Any) -> None:
        if not self._enabled:
            return
        if optimizer in self._overflows:
            raise RuntimeError("the gradients have been unscaled already, since the last update()")
        params = [param for group in optimizer.param_groups for param in group["params"]]
        overflows = _tensor.fill([], "bool", False)
        with no_grad():
            for grad in [param.grad for param in params if param.grad is not None]:
                if grad.dtype is _tensor.dtype("float16"):
                    raise ValueError("gradients in float16 cannot be unscaled")
                overflows = overflows | ~grad.isfinite().all()
                _tensor.write(grad, grad * (1 / self._scale))
        self._overflows[optimizer] = overflows

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if optimizer in self._stepped or "closure" in kwargs:
            raise RuntimeError("a scaled step takes no closure, and comes once for each update()")
        if optimizer not in self._overflows:
            self.unscale_(optimizer)
        self._stepped.append(optimizer)
        return None if self._overflows[optimizer] else optimizer.step(*args, **kwargs)

    def update(self, new_scale: Any = None) -> None:
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale[...] = new_scale
        else:
            assert self._overflows, "update() needs a step() before it"
            overflows = sum(self._overflows.values()) > 0
            streak, grown = self._growth_tracker + 1, self._scale * self._growth_factor
            is_due = streak == self._growth_interval
            grown = _tensor.where(is_due & grown.isfinite(), grown, self._scale)
            self._scale = _tensor.where(overflows, self._scale * self._backoff_factor, grown)
            self._growth_tracker = _tensor.where(overflows | is_due, 0, streak)
        self._overflows, self._stepped = {}, []

    def state_dict(self) -> dict[str, Any]:
        if not self._enabled:
            return {}
        options = {name: getattr(self, f"_{name}") for name in _OPTIONS}
        return {"scale": self.get_scale(), **options, "_growth_tracker": int(self._growth_tracker)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError("the state is empty, as that of a disabled GradScaler is")
        self._scale = _tensor.fill([], "float32", state_dict["scale"])
        self._growth_tracker = _tensor.fill([], "int32", state_dict["_growth_tracker"])
        options = [state_dict[name] for name in _OPTIONS]
        self._growth_factor, self._backoff_factor, self._growth_interval = options


def _publish_option(name: str) -> None:
    setattr(GradScaler, f"get_{name}", lambda self: getattr(self, f"_{name}"))
    setattr(GradScaler, f"set_{name}", lambda self, value: setattr(self, f"_{name}", value))


for _name in _OPTIONS:
    _publish_option(_name)
