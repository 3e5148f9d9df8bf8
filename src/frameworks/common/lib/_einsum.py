"""Sums of products over named axes. Each pair of operands becomes one batched `matmul`."""

from __future__ import annotations

import math

import _tensor
from _tensor import Tensor

# The axes that `...` stands for get labels that no equation can hold, counted from the right.
_BROADCAST_LABELS = "".join([chr(code) for code in range(32, 0, -1)])


def _labels(term: str, rank: int, equation: str) -> str:
    before, dots, after = term.partition("...")
    spare = rank - len(before) - len(after)
    for label in before + after:
        if not label.isalpha():
            raise ValueError(f"einsum: {label!r} in {equation!r} is not a letter")
    if spare < 0 or (spare > 0 and not dots):
        raise ValueError(f"einsum: {term!r} in {equation!r} does not fit a tensor of rank {rank}")
    return before + _BROADCAST_LABELS[len(_BROADCAST_LABELS) - spare :] + after


def parse(equation: str, operands: tuple[Tensor, ...]) -> tuple[list[str], str]:
    """One label for each axis of each operand, and of the result."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(operands):
        raise ValueError(f"einsum: {equation!r} does not have {len(operands)} operands")
    inputs = [_labels(term, x.ndim, equation) for term, x in zip(terms, operands, strict=True)]
    used = "".join(inputs)
    if not arrow:
        right = "..." + "".join(sorted([c for c in used if c.isalpha() and used.count(c) == 1]))
    spare = len([label for label in _BROADCAST_LABELS if label in used]) if "..." in right else 0
    output = _labels(right, len(right.replace("...", "", 1)) + spare, equation)
    for label in output:
        if label not in used or output.count(label) > 1:
            raise ValueError(f"einsum: the result of {equation!r} has an unknown or repeated label")
    return inputs, output


def _arranged(x: Tensor, labels: str, order: str) -> Tensor:
    return _tensor.permute(x, [labels.index(label) for label in order])


def _diagonal(x: Tensor, first: int, last: int) -> Tensor:
    others = [axis for axis in range(x.ndim) if axis != first and axis != last]
    places = _tensor.iota(x.shape[first], "int64")
    return _tensor.permute(x, [*others, first, last])[..., places, places]


def _reduced(x: Tensor, labels: str, needed: str) -> tuple[Tensor, str]:
    """Takes the diagonal of each repeated label, and sums those that nothing else needs."""
    for label in labels:
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            if x.shape[first] != x.shape[last]:
                raise ValueError(f"einsum: axes {first} and {last} of {x.shape} differ in size")
            x = _diagonal(x, first, last)
            labels = labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label
    summed = [axis for axis, label in enumerate(labels) if label not in needed]
    return (_tensor.sum(x, summed) if summed else x), _those_in(labels, needed)


def _those_in(labels: str, others: str, wanted: bool = True) -> str:
    return "".join([label for label in labels if (label in others) == wanted])


def _product(x: Tensor, ours: str, y: Tensor, theirs: str, needed: str) -> tuple[Tensor, str]:
    x, ours = _reduced(x, ours, theirs + needed)
    y, theirs = _reduced(y, theirs, ours + needed)
    sizes = dict(zip(ours, x.shape, strict=True))
    for label, size in zip(theirs, y.shape, strict=True):
        sizes[label] = _tensor.joint_size(sizes.get(label, 1), size)
        if sizes[label] is None:
            raise ValueError(f"einsum: shapes {x.shape} and {y.shape} disagree on a shared axis")
    shared = _those_in(ours, theirs)
    batch, inner = _those_in(shared, needed), _those_in(shared, needed, False)
    rows, columns = _those_in(ours, theirs, False), _those_in(theirs, ours, False)

    def matrices(operand: Tensor, labels: str, *groups: str) -> Tensor:
        whole = _tensor.expand(operand, [sizes[label] for label in labels])
        merged = [math.prod([sizes[label] for label in group]) for group in groups]
        return _tensor.reshape(_arranged(whole, labels, "".join(groups)), merged)

    left, right = matrices(x, ours, batch, rows, inner), matrices(y, theirs, batch, inner, columns)
    labels = batch + rows + columns
    product = _tensor.matmul(left, right) if inner else left * right
    return _tensor.reshape(product, [sizes[label] for label in labels]), labels


def contract(equation: str, *operands: Tensor) -> Tensor:
    """Contracts from left to right."""
    inputs, output = parse(equation, operands)
    x, labels = operands[0], inputs[0]
    for i in range(1, len(operands)):
        x, labels = _product(x, labels, operands[i], inputs[i], "".join(inputs[i + 1 :]) + output)
    return _tensor.cast(_arranged(*_reduced(x, labels, output), output))
