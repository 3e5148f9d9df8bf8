"""Varies the arguments of a probe, to find what the static form of an op will not take."""

import re
from collections.abc import Iterator

import cases

# Paddle's static graph leaves this size open from the first translation on. It is 2.
SIZE = "size = paddle.linspace(0, 1, 2).shape[0]"
RANKS = {"v": 1, "ids": 1, "x": 2, "y": 2, "grid": 2, "mask": 2, "x3": 3, "x4": 4, "x5": 5}

INT = r"(?<![\w.'-])-?\d+(?![\w.'])"
OPERAND = r"(?<![\w.']){}(?![\w='])"
ARGUMENT = r"(?<=[(= ]){}(?=[,)])"
INTS = ARGUMENT.format(r"\[[-\d, ]+\]")
# What each pattern may give way to.
CHANGES = [
    (INT, ["(size - 2 + {})", "paddle.to_tensor({})", "np.int64({})"]),
    (ARGUMENT.format(r"-?\d+"), ["[{}]", "({},)", "{}.0"]),
    (
        r"(?<![\w.])\d+\.\d+",
        ["(size / 2 * {})", "(size - 1)", "paddle.to_tensor({})", "np.float32({})", "1"],
    ),
    (INTS, ["{}[0]", "tuple({})", "paddle.to_tensor({})"]),
]


def replaced(text: str, pattern: str, forms: list[str]) -> Iterator[str]:
    """Leaves alone what only prepares an operand: a subscript, or a call within the call."""
    outer = re.sub(r"(?<=\w)\[.*?\]|\.unsqueeze\(1\)", lambda inner: "#" * len(inner[0]), text)
    for found in re.finditer(pattern, outer):
        for form in forms:
            yield text[: found.start()] + form.format(found[0]) + text[found.end() :]


def open_together(call: str, axes: slice) -> str:
    for name, rank in RANKS.items():
        if bounds := ([":size + 9"] * rank)[axes]:
            call = re.sub(OPERAND.format(name), f"{name}[{', '.join(bounds)}]", call)
    return call


def with_open_axes(call: str) -> Iterator[str]:
    """Each axis of each operand alone; then in all of them the first, all but the last, and all."""
    for name, rank in RANKS.items():
        forms = ["{}[" + ":, " * axis + ":size + 9]" for axis in range(rank)]
        yield from replaced(call, OPERAND.format(name), forms)
    yield from (open_together(call, axes) for axes in (slice(1), slice(-1), slice(None)))


def with_other_numbers(call: str) -> Iterator[str]:
    for pattern, forms in CHANGES:
        yield from replaced(call, pattern, forms)
    yield re.sub(INTS, lambda ints: re.sub(INT, r"(size - 2 + \g<0>)", ints[0]), call)


def completed(start: str, call: str) -> str:
    sizes = f"{SIZE}; " * ("size" in cases.words_in(re.sub(r"\bsize=", "", call)))
    return f"{start}{sizes}return {call}"


def vary(probe: str) -> Iterator[str]:
    """Takes a probe that ends by returning a call, in a function's body or on its `def` line."""
    start, _, call = probe.rpartition("return ")
    for varied in (*with_open_axes(call), *with_other_numbers(call)):
        yield completed(start, varied)
