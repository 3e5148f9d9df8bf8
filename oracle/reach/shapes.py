"""What a driver prints last: the shapes in its model's output."""

from typing import Any

import paddle


def shapes(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: shapes(value[key]) for key in sorted(value)}
    if isinstance(value, (list, tuple)):
        return [shapes(item) for item in value]
    return list(value.shape) if isinstance(value, paddle.Tensor) else None
