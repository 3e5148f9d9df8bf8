"""Asking for mixed precision. All that comes of it is that a program can see what it asked."""

from __future__ import annotations

from paddle._api import Any, Callable

_asked: list[dict[str, Any]] = []


def amp_state() -> dict[str, Any] | None:
    return _asked[-1] if _asked else None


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
        _check(level, getattr(dtype, "name", dtype) if enable else "float16")
        if both := set(custom_white_list or ()) & set(custom_black_list or ()):
            raise ValueError(f"{sorted(both)} cannot be on both lists")
        self._asked = dict(enable=enable, level=level, dtype=dtype, use_promote=use_promote)
        self._asked.update(custom_white_list=custom_white_list, custom_black_list=custom_black_list)

    def __enter__(self) -> None:
        _asked.append(self._asked)

    def __exit__(self, *exception: object) -> None:
        _asked.pop()

    def __call__(self, body: Callable[..., Any]) -> Callable[..., Any]:
        from functools import wraps

        @wraps(body)
        def cast(*args: Any, **kwargs: Any) -> Any:
            with self:
                return body(*args, **kwargs)

        return cast


def autocast(
    device_type: str | None,
    dtype: Any = "float16",
    enabled: bool = True,
    cache_enabled: bool = True,
) -> auto_cast:
    return auto_cast(enabled, dtype=dtype)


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
    if level not in ("O1", "O2"):
        raise ValueError(f"level must be O1 or O2, not {level!r}")
    return models if optimizers is None else (models, optimizers)
