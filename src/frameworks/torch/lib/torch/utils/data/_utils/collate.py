"""What a `DataLoader` makes of its samples, unless it is given a `collate_fn`."""

from __future__ import annotations

from collections.abc import Mapping, MutableMapping, Sequence
from copy import copy

import numpy
from _training.data import by_field

import torch
from torch._api import Any, Tensor


def _like(sample: Any, fields: Any) -> Any:
    """A dict or list as the same kind of container as `sample`, where that can be made."""
    kind = type(sample)
    if isinstance(sample, tuple):
        return kind(*fields) if hasattr(sample, "_fields") else fields
    try:
        if isinstance(sample, MutableMapping):
            (twin := copy(sample)).update(fields)
            return twin
        return kind(fields)
    except TypeError:
        return fields


def default_convert(data: Any) -> Any:
    """Takes the place of collating when there are no batches."""
    if isinstance(data, (numpy.ndarray, numpy.generic)):
        return torch.as_tensor(data)
    if isinstance(data, Mapping):
        return _like(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, (str, bytes)):
        return _like(data, [default_convert(field) for field in data])
    return data


def collate(batch: Any, *, collate_fn_map: Any = None) -> Any:
    """The map has a function for each class of leaf."""
    first, leaves = batch[0], collate_fn_map or {}
    for kind in [type(first)] if type(first) in leaves else leaves:
        if isinstance(first, kind):
            return leaves[kind](batch, collate_fn_map=leaves)
    is_mapping = isinstance(first, Mapping)
    fields = by_field(
        batch, lambda field: collate(field if is_mapping else tuple(field), collate_fn_map=leaves)
    )
    return _like(first, fields)


def _of_arrays(batch: Any, *, collate_fn_map: Any = None) -> Any:
    return collate([torch.as_tensor(each) for each in batch], collate_fn_map=collate_fn_map)


def collate_tensor_fn(batch: Any, *, collate_fn_map: Any = None) -> Tensor:
    return torch.stack(batch)


default_collate_fn_map: dict[Any, Any] = {
    Tensor: collate_tensor_fn,
    numpy.ndarray: _of_arrays,
    (numpy.bool_, numpy.number): lambda batch, **_: torch.as_tensor(numpy.array(batch)),
    float: lambda batch, **_: torch.tensor(batch, dtype=torch.float64),
    int: lambda batch, **_: torch.tensor(batch),
    str: lambda batch, **_: batch,
    bytes: lambda batch, **_: batch,
}


def default_collate(batch: Any) -> Any:
    """Stacks each field of the samples along a new first axis."""
    return collate(batch, collate_fn_map=default_collate_fn_map)
