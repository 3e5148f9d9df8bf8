"""The order of an array's axes in memory, which a new array takes from its operands.

It decides `flags`, the orders 'A' and 'K', and whether `reshape` gives a view. An order lists the
axes from the slowest to the fastest.
"""

from __future__ import annotations

import _tensor

from numpy._api import Any, Tensor


def own_order(tensor: Tensor) -> list[int]:
    """The one that a copy has."""
    if tensor.is_contiguous():
        return list(range(tensor.ndim))
    steps = _tensor.strides(tensor)
    return sorted(range(tensor.ndim), key=lambda axis: -abs(steps[axis]))


def common_order(operands: list[Tensor], rank: int) -> list[int]:
    rows = [[0] * (rank - each.ndim) + [*_tensor.strides(each)] for each in operands]
    return order_of_steps(rows, rank)


def order_of_steps(rows: list[list[int]], rank: int) -> list[int]:
    """An axis moves inward past another if all the operands that run along both have it so."""
    order: list[int] = []
    for axis in range(rank - 1, -1, -1):
        place = 0
        for at, other in enumerate(order):
            votes = [abs(row[axis]) < abs(row[other]) for row in rows if row[axis] and row[other]]
            if not all(votes):
                break
            place = at + 1 if votes else place
        order.insert(place, axis)
    return order


def copy_in_order(tensor: Tensor, order: list[int]) -> Tensor:
    if order == sorted(order):
        return _tensor.cast(tensor)
    dense = _tensor.cast(_tensor.permute(tensor, order))
    return _tensor.permute(dense, [order.index(axis) for axis in range(len(order))])


def in_order(result: Tensor, order: list[int]) -> Tensor:
    """For a new tensor, which is row-major."""
    return result if order == sorted(order) else copy_in_order(result, order)


def interleaved(z: Tensor) -> Tensor:
    """A new complex tensor has its parts apart, and an array has them side by side."""
    import _complex

    pairs = _complex.pairs_of(z)
    if _tensor.strides(pairs)[-1] == 1:
        return z
    return _complex.from_pairs(copy_in_order(pairs, [*own_order(pairs[..., 0]), z.ndim]))


def following(result: Tensor, operands: list[Tensor]) -> Tensor:
    if result.ndim > 1:
        for each in operands:
            if not each.is_contiguous():
                return in_order(result, common_order(operands, result.ndim))
    return result


def stacked_as(product: Tensor, operands: list[Tensor]) -> Tensor:
    """Each matrix of a product is row-major, and the stack follows the operands."""
    rank = product.ndim - sum([each.ndim > 1 for each in operands])
    if rank < 2 or all([each.is_contiguous() for each in operands]):
        return product
    rows = [([0] * rank + [*_tensor.strides(each)[:-2]])[-rank:] for each in operands]
    return in_order(product, [*order_of_steps(rows, rank), *range(rank, product.ndim)])


def picked_order(source: Tensor, items: tuple[Any, ...], part: Tensor) -> list[int]:
    """That of a subscript with index arrays side by side. Their axes are the slowest."""
    if not _tensor.count(part):
        return list(range(part.ndim))
    plain: list[Any] = []
    mask = _tensor.dtype("bool")
    for item in items:
        is_mask = isinstance(item, Tensor) and item.dtype is mask
        plain += [0] * item.ndim if is_mask else [0 if isinstance(item, Tensor) else item]
    first = [isinstance(item, (int, Tensor)) for item in items].index(True)
    rest = source[tuple(plain)]
    is_counted_from_end = any([item is ... for item in items[:first]])
    later = [item for item in items[first:] if not isinstance(item, (int, Tensor))]
    start, count = rest.ndim - len(later) if is_counted_from_end else first, part.ndim - rest.ndim
    others = [axis if axis < start else axis + count for axis in own_order(rest)]
    places = [item for item in items if isinstance(item, Tensor) and item.dtype is not mask]
    own = common_order(places, count) if rest.ndim == 0 else range(count)
    return [*[start + axis for axis in own], *others]
