"""Reductions over segments of rows, and messages along the edges of a graph."""

from __future__ import annotations

import _sotto
import _tensor

from paddle._api import Any, Name, Tensor
from paddle.framework import check_alike, measured, require
from paddle.tensor.indexing import put_across

_MESSAGES = {"add": _tensor.add, "sub": _tensor.sub, "mul": _tensor.mul, "div": _tensor.div}


def _pooled(op: str, rows: Tensor, targets: Tensor, count: int, how: str) -> Tensor:
    """Each of `count` rows combines those that are sent to it, and is zero if there are none."""
    if how not in ("sum", "mean", "max", "min"):
        raise ValueError(f"{op}: there is no reduction {how!r}")
    if rows.ndim == 0 or targets.shape not in ([rows.shape[0]], [rows.shape[0], 1]):
        raise ValueError(
            f"{op}: shape {targets.shape} is not an index for each row of {rows.shape}"
        )
    column = _tensor.reshape(
        _tensor.check_index(targets, count), [len(rows)] + [1] * (rows.ndim - 1)
    )
    zeros = _tensor.fill([count, *rows.shape[1:]], rows.dtype, 0)
    if how == "mean" and not (rows.stop_gradient or rows.dtype.is_floating_point):
        raise _sotto.unsupported(f"the gradient of {op} for a mean of integers")
    if how in ("sum", "mean"):
        return put_across(zeros, 0, column, rows, "add" if how == "sum" else how, False)
    fixed = rows.detach()
    peaks = put_across(zeros, 0, column, fixed, f"a{how}", False)
    if rows.stop_gradient:
        return peaks
    # As in Paddle, each row that ties for a peak gets its whole gradient.
    is_peak = (fixed == peaks[_tensor.reshape(targets, -1)]) & fixed.isfinite()
    return put_across(peaks, 0, column, _tensor.where(is_peak, rows - fixed, 0), "add", True)


def _segments(how: str) -> Any:
    op = f"segment_{how}"

    def reduce(data: Tensor, segment_ids: Tensor, name: Name = None) -> Tensor:
        require(segment_ids[1:] >= segment_ids[:-1], f"{op}: the ids are not sorted")
        count = measured(op, segment_ids[-1]) + 1 if segment_ids.size else 0
        return _pooled(op, data, segment_ids, count, how)

    reduce.__name__ = reduce.__qualname__ = op
    return reduce


segment_sum, segment_mean, segment_max, segment_min = map(_segments, ("sum", "mean", "max", "min"))


def _rows_at(x: Tensor, index: Tensor) -> Tensor:
    return x[_tensor.check_index(_tensor.reshape(index, -1), x.shape[0])]


def _message(op: str, how: str, x: Tensor, y: Tensor) -> Tensor:
    """Both have a row for each edge, and those rows broadcast."""
    if how not in _MESSAGES:
        raise ValueError(f"{op}: there is no message {how!r}")
    check_alike(op, x, y)
    if x.shape[0] != y.shape[0]:
        raise ValueError(f"{op}: shapes {x.shape} and {y.shape} differ in their number of edges")
    rank = max(x.ndim, y.ndim, 2)
    x, y = [each[(slice(None), *[None] * (rank - each.ndim))] for each in (x, y)]
    return _MESSAGES[how](x, y)


def _node_count(op: str, x: Tensor, out_size: Any) -> int:
    count = 0 if out_size is None else measured(op, out_size)
    return count if count > 0 else x.shape[0]


def send_u_recv(
    x: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    reduce_op: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    op = "send_u_recv"
    return _pooled(op, _rows_at(x, src_index), dst_index, _node_count(op, x, out_size), reduce_op)


def send_ue_recv(
    x: Tensor,
    y: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    message_op: str = "add",
    reduce_op: str = "sum",
    out_size: Any = None,
    name: Name = None,
) -> Tensor:
    op = "send_ue_recv"
    messages = _message(op, message_op, _rows_at(x, src_index), y)
    return _pooled(op, messages, dst_index, _node_count(op, x, out_size), reduce_op)


def send_uv(
    x: Tensor,
    y: Tensor,
    src_index: Tensor,
    dst_index: Tensor,
    message_op: str = "add",
    name: Name = None,
) -> Tensor:
    return _message("send_uv", message_op, _rows_at(x, src_index), _rows_at(y, dst_index))
