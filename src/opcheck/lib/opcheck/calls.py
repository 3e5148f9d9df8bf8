"""A line in PaddleAPITest's notation, as data. src/opcheck/notation.c parses it.

paddle.sum(Tensor([2, 3],"float32"), axis=list[0,], dtype=Dtype(float64), )
"""

from __future__ import annotations

import math

import _opcheck
import _sotto
import paddle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64".split()
PYTHON_TYPES = {"bool": bool, "int": int, "float": float}

# Where Paddle keeps its ops. The rest of its API, which a list has no business with, can load code
# and write files.
NAMESPACES = """Tensor _C_ops audio.functional fft geometric incubate linalg metric nn.functional
    signal sparse tensor vision.ops""".split()
USE_FILES = ["load", "save", "async_save"]
OPERATORS = """abs add and bool eq float floordiv ge getitem gt index int invert le len lshift lt
    matmul mod mul ne neg nonzero or pos pow rshift setitem sub truediv xor""".split()


class BadLine(Exception):
    pass


class Input:
    """A tensor argument. Its `values` are flat, and repeat to fill the shape."""

    def __init__(self, shape: list[int], dtype: str) -> None:
        self.shape, self.dtype = shape, dtype
        self.size = math.prod(shape)
        self.values: Any = None
        self.is_data = True  # as opposed to an index, a size or a count

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype


class DType:
    """A dtype argument, such as `Dtype(float32)`, `type(numpy.int32)` or `type(int)`."""

    def __init__(self, name: str, is_python_type: bool) -> None:
        self.name, self.is_python_type = name, is_python_type

    def resolve(self) -> Any:
        return PYTHON_TYPES[self.name] if self.is_python_type else getattr(paddle, self.name)


def substitute(value: Any, replacement: Callable[[Any], Any]) -> Any:
    """The same nest of lists, tuples and slices, with each other item replaced."""
    if isinstance(value, slice):
        return slice(*substitute([value.start, value.stop, value.step], replacement))
    if isinstance(value, (list, tuple)):
        return type(value)([substitute(item, replacement) for item in value])
    return replacement(value)


class Call:
    def __init__(self, api: str, args: list[Any], kwargs: dict[str, Any]) -> None:
        if api.startswith("paddle.Tensor.") and not args and "x" in kwargs:
            args = [kwargs.pop("x")]  # the recorder's name for any method's receiver
        self.api, self.args, self.kwargs = api, args, kwargs
        self.name = api.rpartition(".")[2]
        self.inputs = inputs_in([args, list(kwargs.values())])
        # The place among `inputs` of the tensor that the call writes to, if any.
        self.written = None
        if self.name in ("__setitem__", "increment") or (
            self.name.endswith("_") and not self.name.endswith("__")
        ):
            self.written = 0 if self.inputs else None
        elif self.name == "assign" and isinstance(self.argument(1, "output"), Input):
            self.written = self.inputs.index(self.argument(1, "output"))

    def argument(self, position: int, *names: str, default: Any = None) -> Any:
        if position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), default)

    def replaced(self, replacement: Callable[[Any], Any]) -> tuple[list[Any], dict[str, Any]]:
        args = substitute(self.args, replacement)
        return args, {name: substitute(value, replacement) for name, value in self.kwargs.items()}

    def spell(self, spelling: Callable[[Any], str]) -> str:
        words = [spelling(value) for value in self.args]
        words += [f"{name}={spelling(value)}" for name, value in self.kwargs.items()]
        return f"{self.api}({', '.join(words)})"

    def __str__(self) -> str:
        """The one line for this call, however it was spaced or quoted."""
        return self.spell(_in_notation)

    def function(self) -> Callable[..., Any]:
        """The call as a function of its tensors."""
        op = _find_op(self.api)

        def call(*tensors: Any) -> Any:
            waiting = list(tensors)

            def actual(value: Any) -> Any:
                if isinstance(value, Input):
                    return waiting.pop(0)
                return value.resolve() if isinstance(value, DType) else value

            args, kwargs = self.replaced(actual)
            return op(*args, **kwargs)

        return call


def inputs_in(value: Any) -> list[Input]:
    found: list[Any] = []
    substitute(value, found.append)
    return [item for item in found if isinstance(item, Input)]


def _in_notation(value: Any) -> str:
    if isinstance(value, Input):
        return f'Tensor({value.shape},"{value.dtype}")'
    if isinstance(value, DType):
        return f"{'type' if value.is_python_type else 'Dtype'}({value.name})"
    if isinstance(value, slice):
        return "slice" + _in_notation((value.start, value.stop, value.step)).removeprefix("tuple")
    if isinstance(value, (list, tuple)):
        items = ",".join(map(_in_notation, value))
        return f"list[{items}]" if isinstance(value, list) else f"tuple({items})"
    return ascii(value)


def _dtype_named(name: str) -> str:
    name = name.removeprefix("numpy.").removesuffix("_")
    if name.startswith(("complex", "float8", "uint")) and name != "uint8":
        # A numpy array holds bfloat16 as uint16.
        if name == "uint16":
            return "bfloat16"
        raise _sotto.unsupported(f"the dtype {name!a}")
    if name not in DTYPES:
        raise BadLine(f"there is no dtype {name!a}")
    return name


def _make(maker: str, parts: list[Any]) -> Any:
    if maker == "Tensor":
        return Input(parts[0], _dtype_named(parts[1]))
    if maker == "complex":
        raise _sotto.unsupported("a complex number")
    if maker == "type" and parts[0] in PYTHON_TYPES:
        return DType(parts[0], True)
    return DType(_dtype_named(parts[0]), False)


def parse(line: str) -> Call:
    try:
        call = Call(*_opcheck.parse(line, _make))
    except SyntaxError as error:
        raise BadLine(str(error)) from None
    path = call.api.split(".")[1:]
    for name in path[path[0] == "_C_ops" :]:
        if name.startswith("_") and not (path == ["Tensor", name] and _is_operator(name)):
            raise BadLine(f"{name!a} is not part of Paddle's public API")
    return call


def _is_operator(name: str) -> bool:
    return any(name == f"__{side}{word}__" for word in OPERATORS for side in ("", "r", "i"))


def _is_paddles_own(value: Any) -> bool:
    """A module's globals also hold what it imports, and that is no part of the API."""
    if isinstance(value, type):
        return value is paddle.Tensor
    home = value.__name__ if isinstance(value, type(paddle)) else getattr(value, "__module__", "")
    return f"{home}.".startswith("paddle.") and "._" not in home.replace("._C_ops", "")


def require_op(api: str) -> None:
    *owners, name = api.split(".")[1:]
    space = ".".join(owners)
    if name in USE_FILES or (
        owners and not any(f"{space}.".startswith(f"{each}.") for each in NAMESPACES)
    ):
        raise _sotto.unsupported(f"checking {api}, which is not among Paddle's ops,")


def _find_op(api: str) -> Any:
    require_op(api)
    owner: Any = paddle
    for step in api.split(".")[1:]:
        found = getattr(owner, step, None) if isinstance(owner, (type(paddle), type)) else None
        if found is None:
            raise _sotto.unsupported(api)
        if not (step in dir(owner) if owner is paddle.Tensor else _is_paddles_own(found)):
            raise BadLine(f"{api} is not an op of Paddle's")
        owner = found
    return (lambda x: getattr(x, step)) if is_property(api) else owner


def is_property(api: str) -> bool:
    """One such as `Tensor.T` is recorded as a call."""
    space, _, name = api.rpartition(".")
    return space == "paddle.Tensor" and not callable(getattr(paddle.Tensor, name, callable))
