"""Scaling a loss. A scaler is disabled: it passes things on, and remembers what it is set to."""

from __future__ import annotations

from paddle._api import Any, Callable, Tensor


class AmpScaler:
    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 2.0**15,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 1000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        self._enable = self._use_dynamic_loss_scaling = False
        self._init_loss_scaling, self._scale = 1.0, None

    def is_enable(self) -> bool:
        return False

    def is_use_dynamic_loss_scaling(self) -> bool:
        return self._use_dynamic_loss_scaling

    def scale(self, var: Tensor) -> Tensor:
        if not isinstance(var, Tensor):
            raise TypeError(f"scale: expected a Tensor, not {type(var).__name__}")
        return var

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return optimizer.minimize(*args, **kwargs)

    def _unscale(self, optimizer: Any) -> None:
        pass

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass


def _add_setting(name: str, is_valid: Callable[[float], bool] | None = None) -> None:
    """As in Paddle, a disabled scaler lacks all but `init_loss_scaling` until they are set."""

    def set(self: AmpScaler, *args: float, **kwargs: float) -> None:
        if len(args) + len(kwargs) != 1 or (kwargs and f"new_{name}" not in kwargs):
            raise TypeError(f"set_{name}() takes one argument, new_{name}")
        (value,) = (*args, *kwargs.values())
        if is_valid and not is_valid(value):
            raise AssertionError(f"set_{name}: {value} is on the wrong side of 1")
        setattr(self, f"_{name}", value)

    setattr(AmpScaler, f"get_{name}", lambda self: getattr(self, f"_{name}"))
    setattr(AmpScaler, f"set_{name}", set)


_add_setting("init_loss_scaling")
_add_setting("incr_ratio", lambda ratio: ratio > 1)
_add_setting("decr_ratio", lambda ratio: ratio < 1)
_add_setting("incr_every_n_steps")
_add_setting("decr_every_n_nan_or_inf")


class GradScaler(AmpScaler):
    def unscale_(self, optimizer: Any) -> None:
        pass

    def step(self, optimizer: Any) -> None:
        optimizer.step()

    def update(self) -> None:
        pass
