"""Runs the programs of `views.py`, under either framework."""

import json
import math
import re
import sys
from typing import Any

import torch

SIZES = 2, 3, 4, 1
DESCRIBED = "values", "strides", "requires_grad", "is_leaf", "grad"


def wavy(seed: int, shape: Any) -> Any:
    values = [math.sin(seed + 1.7 * place) for place in range(math.prod(shape))]
    return torch.tensor(values, dtype=torch.float64).reshape(shape).clone()


def variables(size: int) -> list[Any]:
    """Two leaves, what ops made of them, and two that need no gradient."""
    a, b = wavy(0, (size, 3, 4)).requires_grad_(), wavy(1, (4, 4)).requires_grad_()
    return [a, b, wavy(2, (size, 3, 4)), wavy(3, (4, 4)), b.t() * 2, a + 1]


def may_overlap(line: str, v: list[Any]) -> bool:
    """Whether it may write to elements that it reads, or twice to one. That is undefined."""
    if "append" in line or not re.search(r"=|_\(", line):
        return False
    target, *others = [v[int(place)] for place in re.findall(r"v\[(\d+)\]", line)]
    own = target.untyped_storage().data_ptr()
    places = torch.arange(4096).as_strided(target.shape, target.stride())
    is_read = not re.search(r"sum|mean|> 0", line)
    return len(places.unique()) < target.numel() or (
        is_read and any(x.untyped_storage().data_ptr() == own for x in others)
    )


def described(x: Any) -> list[Any]:
    strides = [step for step, size in zip(x.stride(), x.shape, strict=True) if size > 1]
    grad = (
        x.grad.flatten().tolist() if (x.is_leaf or x.retains_grad) and x.grad is not None else None
    )
    return [x.tolist(), strides if x.numel() else [], x.requires_grad, x.is_leaf, grad]


def outcomes(program: dict[str, Any], capture: Any = lambda part: part) -> list[Any]:
    """At each size, all the variables or an error."""
    terms = [f"(v[{n}].sin() * w[{n}]).sum()" for n in program["used"]]
    lines = [*program["lines"], f"loss = {' + '.join(terms)}"]
    lines.append(
        "if loss.requires_grad: loss.backward()" if program["is_inside"] else "return loss"
    )
    parts = []
    for start, stop in zip(program["cuts"], [*program["cuts"][1:], None], strict=True):
        names = {"torch": torch}
        source = "def part(v, w):\n    " + "\n    ".join(lines[start:stop])
        exec(compile(source, f"<program {program['seed']}, from {start}>", "exec"), names)
        parts.append(capture(names["part"]))
    found: list[Any] = []
    for size in SIZES:
        v, weights = variables(size), list(wavy(4, (32,)))
        try:
            for part in parts:
                loss = part(v, weights)
            if loss is not None and loss.requires_grad:
                loss.backward()
            found.append([described(x) for x in v])
        except (RuntimeError, IndexError, AttributeError, ValueError) as error:
            is_refused = isinstance(error, NotImplementedError)
            found.append(f"{'unsupported' if is_refused else 'error'}: {error}")
    return found


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        programs = json.load(file)
    for each in programs:
        print(json.dumps([outcomes(each), outcomes(each, torch.compile)]), flush=True)
        torch.compiler.reset()
