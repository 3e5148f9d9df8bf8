"""Opens each example's program, under Paddle and Sotto. Its names keep clear of the example's."""

import json as _json
import math as _math
import sys as _sys
from typing import Any as _Any

import numpy as _np
import paddle as _paddle

_MOST_FIXED, _MOST_VALUES, _MOST_ITEMS, _MOST_REPEATS = 200_000, 300, 20, 30
_state = [1]
_seen: dict[str, int] = {}


def _unit() -> float:
    _state[0] = _state[0] * 48271 % 2147483647
    return _state[0] / 2147483647


def _fixed(shape: list[int], draw: _Any) -> _Any:
    return _np.array([draw() for _ in range(_math.prod(shape))]).reshape(shape)


def _replace(name: str, draw: _Any) -> None:
    real = getattr(_paddle, name)

    def fixed(*args: _Any, **kwargs: _Any) -> _Any:
        made = real(*args, **kwargs)
        if _math.prod(made.shape) > _MOST_FIXED or "complex" in str(made.dtype):
            return made
        values = _fixed(list(made.shape), lambda: draw(*args, **kwargs))
        return _paddle.to_tensor(values).astype(made.dtype)

    setattr(_paddle, name, fixed)


def _uniform(
    shape: _Any, dtype: _Any = None, min: _Any = -1.0, max: _Any = 1.0, *_: _Any, **__: _Any
) -> _Any:
    return min + (max - min) * _unit()


def _randint(low: int = 0, high: int | None = None, *_: _Any, **__: _Any) -> int:
    low, high = (0, low) if high is None else (low, high)
    return low + int((high - low) * _unit())


def _fix_random_values() -> None:
    """Random inputs and weights come from one sequence on both sides."""
    _replace("rand", lambda *_, **__: _unit())
    _replace("randn", lambda *_, **__: 4 * _unit() - 2)
    _replace("uniform", _uniform)
    _replace("randint", _randint)
    create = _paddle.nn.Layer.create_parameter

    def create_parameter(*args: _Any, **kwargs: _Any) -> _Any:
        made = create(*args, **kwargs)
        if made is not None and 1 < _math.prod(made.shape) <= _MOST_FIXED:
            old = made.numpy()
            if old.min() != old.max():
                saved, _state[0] = _state[0], 12345 + old.size
                made.set_value(_fixed(list(made.shape), lambda: _unit() - 0.5).astype(old.dtype))
                _state[0] = saved
        return made

    _paddle.nn.Layer.create_parameter = create_parameter


def _sample(array: _Any) -> _Any:
    flat = _np.asarray(array).reshape(-1)
    return flat[:: max(1, flat.shape[0] // _MOST_VALUES)].tolist()


def _describe(value: _Any, depth: int = 0) -> _Any:
    if isinstance(value, _paddle.Tensor):
        dtype = str(value.dtype).split(".")[-1]
        note = {"kind": "tensor", "shape": list(value.shape), "dtype": dtype}
        if "complex" in dtype or "float8" in dtype:
            return note
        wide = value.detach().astype("float32") if dtype == "bfloat16" else value
        return {**note, "stop_gradient": value.stop_gradient, "values": _sample(wide.numpy())}
    if isinstance(value, (_np.ndarray, _np.generic)) and value.dtype.kind in "biuf":
        note = {"kind": "array", "shape": list(value.shape), "dtype": str(value.dtype)}
        return {**note, "values": _sample(value)}
    if isinstance(value, _paddle.dtype):
        return {"kind": "dtype", "values": [str(value)]}
    if value is None or type(value) in (bool, int, float):
        return {"kind": type(value).__name__, "values": [value]}
    if isinstance(value, (list, tuple)) and depth < 3:
        items = [_describe(item, depth + 1) for item in value[:_MOST_ITEMS]]
        kind = "list" if isinstance(value, list) else "tuple"
        return {"kind": kind, "items": items, "shape": [len(value)]}
    return None


def _note(label: str, value: _Any) -> None:
    _seen[label] = _seen.get(label, 0) + 1
    if _seen[label] <= _MOST_REPEATS:
        try:
            described = _describe(value)
        except Exception:  # as for a tensor that has no elements yet
            described = None
        _sys.stdout.write("\n@@" + _json.dumps([f"{label} #{_seen[label]}", described]) + "\n")


def _print(label: str, *values: _Any, **_: _Any) -> None:
    for value in values:
        _note(label, value)


def _names(label: str, names: list[str]) -> None:
    for name in names:
        if name in globals():
            _note(f"{name} {label}", globals()[name])
