"""The keywords that Paddle borrows from PyTorch: `dim=`, `input=`, `out=` and the like.

No function of the API names them. A call whose keywords do not fit comes here instead, through the
function's `__fallback__` or `_names.keywords`, so a call that uses none of them pays nothing.
"""

from __future__ import annotations

from _names.keywords import check_spellings, refuse

from paddle._api import Any, Tensor
from paddle.device import require_cpu
from paddle.tensor.creation import delivered

# Each stands for the first of these parameters that the function has.
_MEANINGS = {
    "A": "x",
    "B": "y",
    "boundaries": "sorted_sequence",
    "dilation": "dilations",
    "dim": "axis axes",
    "dim0": "axis0",
    "dim1": "axis1",
    "dim2": "axis2",
    "dimension": "axis",
    "dims": "repeat_times axis",
    "dtype": "shape_or_dtype",
    "elements": "x",
    "end": "stop",
    "end_dim": "stop_axis",
    "eps": "epsilon",
    "exponent": "y",
    "from": "min",
    "indices": "num_or_indices",
    "indices_or_sections": "num_or_indices",
    "input": "x arr values",
    "keepdims": "keepdim",
    "kernel_size": "kernel_sizes",
    "lambd": "threshold lam",
    "logit": "input",
    "m": "num_columns",
    "mat2": "y",
    "module": "sublayer layer",
    "modules": "sublayers",
    "n": "num_rows",
    "obj": "x",
    "ord": "p",
    "other": "y",
    "output_size": "output_sizes",
    "padding": "paddings",
    "persistent": "persistable",
    "recurse": "include_sublayers",
    "return_indices": "return_mask",
    "sections": "num_or_indices",
    "sequential": "sublayers",
    "size": "shape shape_or_dtype",
    "sizes": "shape",
    "source": "value",
    "start_dim": "start_axis",
    "stat_dict": "state_dict",
    "steps": "num",
    "stride": "strides",
    "target": "label",
    "tensor": "y",
    "tensors": "x",
    "test_elements": "test_x",
    "to": "max",
    "values": "value",
    "vec2": "y",
    "x": "input",
    "x1": "x input",
    "x2": "y label",
}

# PyTorch's functions of these names return something else, so Paddle refuses its spellings.
_UNLIKE_PYTORCH = ("max", "min", "sort", "split")


def _gather(input: Tensor, dim: int, index: Tensor, out: Tensor | None = None) -> Tensor:
    return input.gather(dim, index, out)


def _scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    reduce: Any = None,
    out: Tensor | None = None,
    value: Any = None,
) -> Tensor:
    return input.scatter(dim, index, value if src is None else src, reduce, out)


def _group_norm(*args: Any, eps: float, **others: Any) -> Tensor:
    from paddle.nn.functional import group_norm

    affine = dict(zip(("weight", "bias"), args[2:], strict=False))
    return group_norm(*args[:2], epsilon=eps, **affine, **others)


def _transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    return input.transpose(dim0, dim1)


def _swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    return input.transpose(axis0, axis1)


# Functions that take PyTorch's whole signature when they are given one of its keywords.
_OVERLOADS: dict[tuple[str, str], Any] = {
    ("gather", "dim"): _gather,
    ("group_norm", "eps"): _group_norm,
    ("scatter", "dim"): _scatter,
    ("scatter", "reduce"): _scatter,
    ("scatter", "src"): _scatter,
    ("scatter", "value"): _scatter,
    ("transpose", "axis1"): _swapaxes,
    ("transpose", "dim1"): _transpose,
}

_OPTIONS = ("device", "out", "pin_memory", "requires_grad")
_OF_OVERLOADS = {
    *[keyword for _, keyword in _OVERLOADS if keyword != "eps"],
    "axis0",
    "dim0",
    "index",
}


def is_understood(keyword: str, parameters: tuple[str, ...]) -> bool:
    meanings = _MEANINGS.get(keyword, "").split()
    return keyword in (*_OPTIONS, *_OF_OVERLOADS) or any(each in parameters for each in meanings)


def respelled(function: Any, parameters: tuple[str, ...], given: dict[str, Any]) -> dict[str, Any]:
    keywords = {}
    for keyword, value in given.items():
        if keyword not in parameters and function.__name__ not in _UNLIKE_PYTORCH:
            for meaning in _MEANINGS.get(keyword, "").split():
                if meaning in parameters and meaning not in given and meaning not in keywords:
                    keyword = meaning
                    break
        keywords[keyword] = value
    if function.__name__ == "median" and ("dim" in given or "input" in given):
        keywords.setdefault("mode", "min")
    return keywords


def call(function: Any, error: TypeError, args: tuple[Any, ...], given: dict[str, Any]) -> Any:
    """Calls `function` in its own spelling, or raises `error` if that is the one that failed."""
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    options = {
        option: given.pop(option)
        for option in _OPTIONS
        if option in given and option not in parameters
    }
    overloads = [_OVERLOADS[key] for name in given if (key := (code.co_name, name)) in _OVERLOADS]
    keywords = given if overloads else respelled(function, parameters, given)
    if not options and not overloads and list(keywords) == list(given):
        refuse(function, error, *args, **given)
    check_spellings(function, args, [*options], [name for name in given if name not in keywords])
    require_cpu("pinned memory" if options.get("pin_memory") else options.get("device"))
    result = (overloads[0] if overloads else function)(*args, **keywords)
    out = options.get("out")
    if isinstance(out, (list, tuple)):
        result = tuple([delivered(part, into) for part, into in zip(result, out, strict=True)])
    else:
        result = delivered(result, out)
    if options.get("requires_grad"):
        result.stop_gradient = False
    return result
