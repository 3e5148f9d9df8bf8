"""What `sotto check` does for `--capture`, `--model` and `--input`."""

from __future__ import annotations

import re

import _capture
import paddle
from _sotto import FunctionType
from paddle.jit import to_static
from paddle.jit.sot import symbolic_translate
from paddle.nn import Layer
from paddle.tensor.random import randint, randn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_INTEGER_BITS = {"int8": 7, "uint8": 8, "int16": 15, "int32": 31, "int64": 63}
_DTYPES = (*_FLOATS, *_INTEGER_BITS, "bool")
_STRING_OR_TENSOR = r"""'[^']*'|"[^"]*"|(\w+)\s*\[([^\[\]]*)\](?:\s*:\s*(\d+))?"""


def capture(function: Any) -> Any:
    """Always a new wrapper, so that each name that asked for one hears of its own calls."""
    if not isinstance(function, _capture.Captured):
        return symbolic_translate(function)
    outer = _capture.Captured(function)
    vars(outer).update(vars(function))
    return outer


def capture_method(cls: type, name: str | None) -> Any:
    """Captures a method, by default the one that calling an instance runs, or gives None."""
    name = name or ("forward" if issubclass(cls, Layer) else "__call__")
    owner = next((each for each in cls.__mro__ if name in vars(each)), None)
    method = None if owner is None else vars(owner)[name]
    if not isinstance(getattr(method, "__wrapped__", method), FunctionType):
        return None
    if isinstance(method, (staticmethod, classmethod)):
        return None  # Its function was offered as it was defined.
    captured = capture(method)
    setattr(cls, name, captured)
    return captured


class _TensorSpec:
    def __init__(self, dtype: str, sizes: str, bound: str | None) -> None:
        if dtype not in _DTYPES:
            raise ValueError(f"there is no dtype '{dtype}'; choose among {', '.join(_DTYPES)}")
        if not re.fullmatch(r"\s*([0-9]+\s*(,\s*[0-9]+\s*)*,?\s*)?", sizes):
            raise ValueError(f"sizes are whole numbers with commas between them, not '{sizes}'")
        if bound is not None and dtype not in _INTEGER_BITS:
            raise ValueError("only an integer dtype takes a bound")
        self.dtype = dtype
        self.shape = [int(size) for size in sizes.split(",") if size.strip()]
        self.bound = 2 if bound is None else int(bound)
        if not 1 <= self.bound <= 2 ** _INTEGER_BITS.get(dtype, 1):
            raise ValueError(f"the bound {bound} does not suit {dtype}")

    def make(self) -> Any:
        if self.dtype in _FLOATS:
            return randn(self.shape).astype(self.dtype)
        return randint(0, self.bound, self.shape).astype(self.dtype)


def _parse(text: str) -> Any:
    """A SPEC is a Python literal in which tensors may stand."""
    specs: list[_TensorSpec] = []

    def stand_in(match: Any) -> Any:
        if match[1] is None:
            return match[0]
        specs.append(_TensorSpec(*match.groups()))
        return f"specs[{len(specs) - 1}]"

    expression = re.sub(_STRING_OR_TENSOR, stand_in, text.strip())
    try:
        return eval(expression, {"__builtins__": {}, "specs": specs})
    except (SyntaxError, NameError):
        raise ValueError("expected a tensor such as float32[2,3], or a Python literal") from None


def parse_inputs(texts: list[str]) -> tuple[list[Any], dict[str, Any]]:
    args, kwargs = [], {}
    for text in texts:
        keyword = re.match(r"\s*(\w+)\s*=(?!=)", text)
        try:
            if keyword is None:
                args.append(_parse(text))
            elif keyword[1] in kwargs:
                raise ValueError(f"{keyword[1]} is given twice")
            else:
                kwargs[keyword[1]] = _parse(text[keyword.end() :])
        except Exception as error:
            raise ValueError(f"bad --input '{text}': {error}") from None
    return args, kwargs


def _make(spec: Any) -> Any:
    if isinstance(spec, (list, tuple)):
        return type(spec)(map(_make, spec))
    if isinstance(spec, dict):
        return {key: _make(value) for key, value in spec.items()}
    return spec.make() if isinstance(spec, _TensorSpec) else spec


def run_model(module: ModuleType, expression: str, inputs: Any) -> None:
    names = {"paddle": paddle, **vars(module)}
    model = eval(compile(expression.strip(), "<--model>", "eval"), names)
    if isinstance(model, type):
        raise TypeError(f"--model gives the class {model.__name__}; call it to make an instance")
    args, kwargs = _make(inputs)
    to_static(model)(*args, **kwargs)
