"""Automatic mixed precision, as it is on Paddle's CPU: always off.

There, whatever the level, dtype and lists, `auto_cast` casts nothing, `decorate` leaves parameters
as they are, and a `GradScaler` is disabled.
"""

from __future__ import annotations

from paddle._api import Any, Tensor
from paddle.amp.auto_cast import auto_cast as auto_cast
from paddle.amp.auto_cast import decorate as decorate


class GradScaler:
    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 2.0**16,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 2000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        pass

    def is_enable(self) -> bool:
        return False

    def scale(self, var: Tensor) -> Tensor:
        return var

    def unscale_(self, optimizer: Any) -> None:
        pass

    def step(self, optimizer: Any) -> None:
        optimizer.step()

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        return optimizer.minimize(*args, **kwargs)

    def update(self) -> None:
        pass

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass
