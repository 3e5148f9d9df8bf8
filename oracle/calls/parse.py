"""Reads a line in PaddleAPITest's notation. It is data: nothing in it is run.

paddle.sum(Tensor([2, 3],"float32"), axis=list[0,], dtype=Dtype(float64), )
"""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

CONSTANTS = {"Ellipsis": ..., "math.inf": math.inf, "math.nan": math.nan}
DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"


@dataclass
class Tensor:
    shape: list[int]
    dtype: str
    values: Any = None  # an array, once `inputs.choose` has run

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass
class DType:
    name: str
    is_python_type: bool = False


@dataclass
class Call:
    api: str
    args: list[Any]
    kwargs: dict[str, Any]

    def argument(self, position: int, *names: str, default: Any = None) -> Any:
        if position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), default)


def tensors_in(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, Call):
        yield from tensors_in([value.args, list(value.kwargs.values())])
    elif isinstance(value, slice):
        yield from tensors_in([value.start, value.stop, value.step])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from tensors_in(item)


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value) if not isinstance(value, complex | bytes):
            return value
        case ast.UnaryOp(ast.USub(), operand) if isinstance(number := _value(operand), int | float):
            return -number
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Name() | ast.Attribute() if ast.unparse(node) in CONSTANTS:
            return CONSTANTS[ast.unparse(node)]
        case ast.Call(ast.Name("Tensor"), [shape, ast.Constant(str(name))]):
            sizes = _value(shape)
            is_shape = isinstance(sizes, list) and all(type(n) is int and n >= 0 for n in sizes)
            if is_shape and name in DTYPES.split():
                return Tensor(sizes, name)
        case ast.Call(ast.Attribute(ast.Name("paddle"), "Size"), [sizes_node]):
            return _value(sizes_node)
        case ast.Call(ast.Name("tuple"), items):
            return tuple(_value(item) for item in items)
        case ast.Call(ast.Name("slice"), [start, stop, step]):
            return slice(_value(start), _value(stop), _value(step))
        case ast.Call(ast.Name("type"), [ast.Name("bool" | "int" | "float" as name)]):
            return DType(name, is_python_type=True)
        case ast.Call(ast.Name("Dtype" | "VarType" | "type"), [dtype]):
            return DType(ast.unparse(dtype).removeprefix("numpy."))
    raise ValueError(f"cannot read {ast.unparse(node)}")


def parse(line: str) -> Call:
    """Raises ValueError if the line is not a call of Paddle."""
    try:
        node = ast.parse(re.sub(r"\blist\[", "[", line), mode="eval").body
    except SyntaxError as error:
        raise ValueError(error.msg) from None
    if not isinstance(node, ast.Call) or not re.fullmatch(
        r"paddle(\.\w+)+", ast.unparse(node.func)
    ):
        raise ValueError("it is not a call of paddle")
    kwargs = {str(keyword.arg): _value(keyword.value) for keyword in node.keywords}
    return Call(ast.unparse(node.func), [_value(arg) for arg in node.args], kwargs)
