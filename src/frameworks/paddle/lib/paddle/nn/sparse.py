"""Which rows a sparse gradient would have. Sotto's is dense, and has zeros in the others.

A row that was looked up may have a gradient of zeros too, and a lazy optimizer still moves it. So
such a table has a second leaf, `_lookups`, whose gradient marks the rows that `backward` reached.
"""

from __future__ import annotations

import math

import _sotto
import _tensor

from paddle._api import Any, Tensor


def _refuse_rows(self: Tensor, *args: object, **kwargs: object) -> Any:
    raise _sotto.unsupported("reading the shape or the elements of a sparse gradient")


class SelectedRows(Tensor):
    """A sparse gradient as the program sees it. Paddle's would show a row for each lookup."""

    shape = size = property(_refuse_rows)
    numpy = tolist = detach = clone = __len__ = __repr__ = __getitem__ = _refuse_rows

    def is_selected_rows(self) -> bool:
        return True

    def is_dense(self) -> bool:
        return False


def watch_lookups(table: Tensor) -> None:
    table._lookups = _tensor.fill(table.shape[0], "float32", 0)
    table._lookups.stop_gradient = False


def noting_lookups(rows: Tensor, table: Tensor, index: Tensor) -> Tensor:
    """The same rows. They pass zeros back to the marks, and zero times infinity is NaN."""
    if not rows.stop_gradient:
        table._grad_class = SelectedRows
    lookups = getattr(table, "_lookups", None)
    if lookups is None or rows.stop_gradient:
        return rows
    marks = _tensor.cast(lookups[index] * math.inf, rows.dtype)
    return _tensor.where(_tensor.fill([], "bool", False), marks[..., None], rows)


def is_sparse(param: Tensor) -> bool:
    """Whether its gradient came through a sparse lookup."""
    lookups = getattr(param, "_lookups", None)
    return lookups is not None and lookups.grad is not None


def take_reached_rows(table: Tensor, grad: Tensor) -> Tensor:
    """A column of bools. A dense term, such as a regularizer's, reaches rows too."""
    rows = (table._lookups.grad != 0)[:, None] | _tensor.max(grad != 0, 1, True)
    table._lookups.clear_gradient()  # as a program may clear only the table's own
    return rows


def clear_gradient(param: Tensor, set_to_zero: bool) -> None:
    """A sparse gradient is left with no rows, so that a step passes its parameter by."""
    if is_sparse(param):
        param._lookups.clear_gradient(False)
        set_to_zero = False
    param.clear_gradient(set_to_zero)
