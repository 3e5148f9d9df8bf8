"""What a `DataLoader` makes of its samples, unless it is given a `collate_fn`."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Number

from _training.data import by_field
from numpy import array, generic, ndarray

from paddle._api import Any, Tensor
from paddle.tensor.manipulation import stack


def default_collate_fn(batch: list[Any]) -> Any:
    """Stacks each field of the samples along a new first axis."""
    first = batch[0]
    if isinstance(first, Tensor):
        return stack(batch)
    if isinstance(first, (ndarray, generic, Number)):
        return array(batch)
    return by_field(batch, default_collate_fn)


def default_convert_fn(batch: Any) -> Any:
    """Takes the place of collating when there are no batches."""
    if isinstance(batch, Mapping):
        return {key: default_convert_fn(field) for key, field in batch.items()}
    return list(map(default_convert_fn, batch)) if isinstance(batch, (list, tuple)) else batch
