"""Convolution, as the product of the weights with a matrix that has a column for each window."""

from __future__ import annotations

import itertools
import math

import _tensor

from _composites import Any, Tensor, converted, transposed, widened
from _composites.windows import Windows

_MOST_SHIFTS = 25  # each is two more ops to trace and compile


def _by_shifts(windows: Windows, x: Tensor, weight: Tensor) -> Tensor:
    """For a filter on each channel, where products would have one row. The JIT fuses this sum."""
    whole, factors = windows.padded(widened(x)), widened(weight)
    spread = (None,) * len(windows.kernel)
    total: Any = None
    for place in itertools.product(*map(range, windows.kernel)):
        term = windows.at(whole, place) * factors[(slice(None), 0, *place, *spread)]
        total = term if total is None else total + term
    return converted(total, x.dtype)


def convolved(windows: Windows, x: Tensor, weight: Tensor, groups: int) -> Tensor:
    """The weight is [out, in / groups, *kernel]."""
    is_depthwise = groups > 1 and x.shape[1] == weight.shape[0] == groups
    if is_depthwise and math.prod(windows.kernel) <= _MOST_SHIFTS:
        return _by_shifts(windows, x, weight)
    # The whole batch shares one product, so that small images too fill its vectors.
    batch, (outputs, *filter_shape), counts = x.shape[0], weight.shape, windows.counts
    depth, first_count = math.prod(filter_shape), 2 + len(filter_shape)
    columns = _tensor.reshape(windows.of(x), [batch, groups, *filter_shape, *counts])
    product = _tensor.matmul_reshaped(
        _tensor.reshape(weight, [groups, outputs // groups, depth]),
        _tensor.permute(columns, [*range(1, first_count), 0, *range(first_count, columns.ndim)]),
        [groups, depth, batch * math.prod(counts)],
    )
    by_channel = _tensor.reshape(product, [outputs, batch, *counts])
    return _tensor.packed(_tensor.permute(by_channel, [1, 0, *range(2, x.ndim)]))


def spread_back(windows: Windows, x: Tensor, weight: Tensor, groups: int) -> Tensor:
    """The transpose of `convolved`. The weight is [in, out / groups, *kernel]."""
    (batch, _, *counts), (inputs, outputs, *kernel) = x.shape, weight.shape
    places, area = math.prod(counts), math.prod(kernel)
    filters = _tensor.reshape(weight, [groups, inputs // groups, outputs * area])
    columns = _tensor.matmul(
        transposed(filters), _tensor.reshape(x, [batch, groups, inputs // groups, places])
    )
    return windows.added_up(_tensor.reshape(columns, [batch, groups * outputs, area * places]))
