"""Spoils calls of layers and functionals, and prints what they then give, as JSON.

worker.py calls.txt    under Paddle, invents the spoilt calls and tries them
worker.py calls.json   repeats them
"""

import json
import math
import re
import sys
import warnings
from typing import Any

import paddle
from paddle import nn
from trials import described, failure, filled, isolated_outcomes, wavy

OPERAND = r"\b([fuij])\[([\d,]*)\]"
OPTION = r"(?<![\w.\]])-?\d+(\.\d+)?\b|'\w+'"


def operand(kind: str, shape: list[int], dtype: str | None = None) -> Any:
    if kind in "ij":
        values = paddle.to_tensor([1 - at % 2 for at in range(math.prod(shape))]).reshape(shape)
        values = values.astype("int32") if kind == "j" else values
    else:
        values = wavy(shape, len(shape) + math.prod(shape) % 5)
        values = values.sigmoid() if kind == "u" else values
    return values.astype(dtype) if dtype else values


def other_shapes(shape: list[int]) -> list[list[int]]:
    found = [shape[1:], shape[:-1], [1, *shape], [*shape, 1]]
    for axis, size in enumerate(shape):
        found += [[*shape[:axis], other, *shape[axis + 1 :]] for other in (1, size + 1)]
    return found


def spoilt(line: str) -> list[str]:
    """The call, and those that differ from it in one operand or option, or in the dtype of all."""
    pieces = re.split(f"({OPERAND})", line)
    texts = pieces[::4]
    operands = [
        (kind, json.loads(f"[{shape}]"))
        for kind, shape in zip(pieces[2::4], pieces[3::4], strict=True)
    ]

    def spelt(texts: list[str], operands: list[Any]) -> str:
        written = [f"operand{each!r}" for each in operands]
        return "".join(a + b for a, b in zip(texts, [*written, ""], strict=True))

    found = [spelt(texts, operands)]
    for dtype in ("float64", "int64", "int32", "bool"):
        found.append(spelt(texts, [x if x[0] in "ij" else (*x, dtype) for x in operands]))
    for at, (kind, shape) in enumerate(operands):
        dtypes = ["float64", "int64"] + ["float32", "int32", "uint8", "bool"] * (kind in "ij")
        others: list[Any] = [(kind, shape, dtype) for dtype in dtypes]
        for other in others + [(kind, other) for other in other_shapes(shape)]:
            found.append(spelt(texts, [*operands[:at], other, *operands[at + 1 :]]))
    for at, text in enumerate(texts):
        for option in re.finditer(OPTION, text):
            numbers = ["0.0", "-0.5", "1.5"] if "." in option[0] else ["0", "-1", "9"]
            for value in ["'other'"] if "'" in option[0] else numbers:
                changed = text[: option.start()] + value + text[option.end() :]
                found.append(spelt([*texts[:at], changed, *texts[at + 1 :]], operands))
    return list(dict.fromkeys(found))


def outcome(call: str) -> Any:
    try:
        result = eval(call, {**globals(), "F": nn.functional, "filled": filled})
        first = result[0] if isinstance(result, (list, tuple)) else result
        return [str(first.dtype), described(result)]
    except Exception as error:
        return failure(error)


def main(path: str) -> None:
    warnings.simplefilter("ignore")
    with open(path) as file:
        text = file.read()
    if path.endswith(".txt"):
        lines = [line for line in text.splitlines() if line and not line.startswith("#")]
        cases = [[call] for line in lines for call in spoilt(line)]
        print(json.dumps(list(zip(cases, isolated_outcomes(outcome, cases), strict=True))))
    else:
        print(json.dumps([outcome(*case) for case, _ in json.loads(text)]))


if __name__ == "__main__":
    main(sys.argv[1])
