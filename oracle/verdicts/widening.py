"""Calls an op in the ways that its sample does not: on other ranks, and with its other arguments.

Most of these add no construct to those of earlier probes, and are dropped for that. This runs under
Sotto.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import variations
from variations import OPERAND

# What all the float operands of a call may give way to, and its masks with them.
RANKED = [("v", "(v > 0.5)"), ("x", "mask"), ("x3", "(x3 > 0.5)"), ("x4", "(x4 > 0.5)")]
RANKED_INTS = ["ids", "grid", "(x3 > 0.5).astype('int64')"]
INTS = OPERAND.format("(?:ids|grid)")
FLOATS = OPERAND.format("(?:x|y|x3|x4|x5)")
OTHER_OPERANDS = "t ; v[:1] ; v ; k ; ids[:1] ; mask ; 1 ; 0.5".split(" ; ")

FOR_NUMBER = "1 ; 0.5 ; (size - 1) ; [1, 1] ; (1, 1) ; None".split(" ; ")
FOR_NONE = "1 ; 0.5 ; (size - 1) ; [1] ; (1,) ; [4, 4] ; (4, 4) ; v ; x ; t".split(" ; ")
CHOICE = r"(?<!dtype)(?<!device)=(True|False|'\w+')\)$"
# By a word in the parameter's name.
STRINGS = {
    "dtype": "float32 int64",
    "format": "NCL NLC NCW NWC NCHW NHWC NCDHW NDHWC",
    "mode": "nearest linear bilinear bicubic trilinear area constant reflect replicate circular "
    "zeros border reflection downscale_in_infer min avg",
    "reduction": "none sum mean batchmean",
    "reduce": "add mul mean amax amin",
    "direction": "bidirect bidirectional",
    "act": "relu sigmoid swish",
    "activation": "relu gelu",
    "norm": "forward ortho",
    "padding": "SAME VALID same valid",
    "device": "cpu",
    "p": "fro",
}


def on_other_ranks(call: str) -> Iterator[str]:
    for floats, mask in RANKED:
        yield re.sub(OPERAND.format("mask"), mask, re.sub(FLOATS, floats, call))
    yield from (re.sub(INTS, ints, call) for ints in RANKED_INTS)


def with_other_operands(call: str) -> Iterator[str]:
    yield from variations.replaced(call, OPERAND.format(r"(?:x\d?|y|v|ids|grid)"), OTHER_OPERANDS)
    yield re.sub(r"(?<=[( ])\[(\w+, \w+)\]", r"(\1)", call)
    yield re.sub(FLOATS, "mask", call)


def values_for(name: str, default: Any, takes_tensors: bool) -> list[str]:
    strings = [f"'{it}'" for word in name.split("_") for it in STRINGS.get(word, "").split()]
    if isinstance(default, bool):
        return [str(not default)]
    if default is None and name.startswith(("use_", "is_", "return_", "align")):
        return ["True", "False"]
    if not takes_tensors or name in ("name", "dtype", "device") or isinstance(default, str):
        return strings
    return strings + (FOR_NONE if default is None else FOR_NUMBER)


def with_options(call: str, evaluate: Callable[[str], Any], takes_tensors: bool) -> Iterator[str]:
    """Gives each optional parameter of the outermost call."""
    depths = [call[at:].count(")") - call[at:].count("(") for at in range(len(call))]
    openings = [at for at, depth in enumerate(depths) if call[at] == "(" and not depth]
    if not call.endswith(")") or not openings:
        return
    try:
        parameters = inspect.signature(evaluate(call[: openings[-1]])).parameters
    except (NameError, SyntaxError, TypeError, ValueError):
        return
    start = call[:-1] + ("" if call.endswith("()") else ", ")
    for name, parameter in parameters.items():
        if parameter.default is not parameter.empty:
            for value in values_for(name, parameter.default, takes_tensors):
                yield f"{start}{name}={value})"


def made_otherwise(making: str, evaluate: Callable[[str], Any]) -> Iterator[str]:
    """Takes the line `m = nn.Something(...)`."""
    yield f"{making}; m.eval()"
    yield from (f"m = {it}" for it in with_options(making[4:], evaluate, takes_tensors=False))


def widen(
    probe: str, evaluate: Callable[[str], Any], is_valid: Callable[[str], bool]
) -> Iterator[tuple[str, bool]]:
    """Takes what `variations.vary` does, and gives valid probes as `probes.generate` does."""
    head, _, call = probe.rpartition("return ")
    *before, making = head.rpartition("\ndef f(")[0].split("\n")

    def as_probe(call: str, making: str = making) -> str:
        if not making:
            return variations.completed(head, call)
        operands = re.findall(OPERAND.format(r"(?:x\d?|[yvtk]|ids|grid|mask)"), call)
        header = f"def f({', '.join(sorted(set(operands)))}): "
        return variations.completed("\n".join([*before, making, header]), call)

    ranked = [it for it in dict.fromkeys([call, *on_other_ranks(call)]) if is_valid(as_probe(it))]
    calls = [opened for it in ranked for opened in (it, *variations.with_open_axes(it))]
    options = [*with_options(call, evaluate, takes_tensors=True)]
    ways = [(it, making) for it in dict.fromkeys([*calls, *with_other_operands(call), *options])]
    ways += [(call, it) for it in made_otherwise(making, evaluate)] if making else []
    for way in ways:
        if is_valid(as_probe(*way)):
            yield as_probe(*way), True
            # An option may choose another op, which has its own way with open axes.
            if way[1] != making or (way[0] in options and re.search(CHOICE, way[0])):
                opened = [variations.open_together(way[0], it) for it in (slice(1), slice(None))]
                probes = filter(is_valid, (as_probe(it, way[1]) for it in opened))
                yield from ((probe, False) for probe in probes)
