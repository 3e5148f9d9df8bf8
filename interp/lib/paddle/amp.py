"""Automatic mixed precision, as it is on Paddle's CPU: always off.

There, whatever the level, dtype and lists, `auto_cast` casts nothing, `decorate` leaves parameters
as they are, and a `GradScaler` is disabled. So there is no mode for a trace to guard.
"""

from __future__ import annotations

from paddle._api import Any, Callable, Tensor


def _check(level: str, dtype: str) -> None:
    if level.upper() not in ("O0", "OD", "O1", "O2"):
        raise ValueError(f"level must be O0, OD, O1 or O2, not {level!r}")
    if dtype.lower() not in ("float16", "bfloat16"):
        raise ValueError(f"dtype must be 'float16' or 'bfloat16', not {dtype!r}")


class auto_cast:
    """A context manager, and a decorator too."""

    def __init__(
        self,
        enable: bool = True,
        custom_white_list: Any = None,
        custom_black_list: Any = None,
        level: str = "O1",
        dtype: str = "float16",
        use_promote: bool = True,
    ) -> None:
        _check(level, dtype if enable else "float16")

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def __call__(self, body: Callable[..., Any]) -> Callable[..., Any]:
        return body


def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: str = "float16",
    master_weight: bool | None = None,
    save_dtype: str | None = None,
    master_grad: bool = False,
    excluded_layers: Any = None,
) -> Any:
    _check(level, dtype)
    return models if optimizers is None else (models, optimizers)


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

    def minimize(self, optimizer: Any, *args: Any, **kwargs: Any) -> None:
        optimizer.minimize(*args, **kwargs)

    def update(self) -> None:
        pass

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        pass
