"""Dtypes, parameters, and the settings that last between calls."""

from __future__ import annotations

import math

import _paddle
import _sotto
import _tensor
from _composites import converted as converted
from _composites import widened as widened
from _composites.sources import FloatLimits, IntegerLimits
from _tensor import default_dtype, dtype, random_counter, random_seed

from paddle._api import Any, DType, Name, Tensor, function, publish
from paddle.device import require_cpu

_DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
publish(Size=_paddle.Size, Tensor=Tensor, dtype=dtype)
publish(**{name: dtype(name) for name in _DTYPES.split()})
publish(half=dtype("float16"), float=dtype("float32"), double=dtype("float64"))
publish(short=dtype("int16"), int=dtype("int32"), long=dtype("int64"))
publish(cfloat=dtype("complex64"), cdouble=dtype("complex128"))
publish(e=math.e, inf=math.inf, nan=math.nan, newaxis=None, pi=math.pi)

boolean, int32, int64 = dtype("bool"), dtype("int32"), dtype("int64")
float32, float64 = dtype("float32"), dtype("float64")


def dtype_name(of: DType) -> str:
    return dtype(of).name.lower()


def check_tensors(op: str, x: object, y: object) -> None:
    """Unlike the operators, most functions of two tensors take no number."""
    if not (isinstance(x, Tensor) and isinstance(y, Tensor)):
        other = y if isinstance(x, Tensor) else x
        raise ValueError(f"{op}: expected a Tensor, not {type(other).__name__}")


def flagged_alike(results: list[Tensor]) -> list[Tensor]:
    """Each result of one of Paddle's ops needs a gradient if any does."""
    if not all([result.stop_gradient for result in results]):
        for result in results:
            result.stop_gradient = False
    return results


def check_alike(op: str, x: Tensor, y: Tensor) -> None:
    """For functions that do not promote."""
    if not (isinstance(x, Tensor) and isinstance(y, Tensor) and x.dtype is y.dtype):
        check_tensors(op, x, y)
        raise ValueError(f"{op}: dtypes {dtype_name(x.dtype)} and {dtype_name(y.dtype)} differ")


def promoted(op: str, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """For functions in which a tensor of rank 0 promotes like any other."""
    check_tensors(op, x, y)
    if x.dtype is y.dtype or x.dtype.is_complex or y.dtype.is_complex:
        return x, y
    if not (x.dtype.is_floating_point and y.dtype.is_floating_point):
        names = f"{dtype_name(x.dtype)} and {dtype_name(y.dtype)}"
        raise TypeError(f"{op}: dtypes {names} do not promote; cast one of them")
    wide = float64 if x.dtype is float64 or y.dtype is float64 else float32
    return converted(x, wide), converted(y, wide)


def plain(number: Any) -> Any:
    """Python's number, from that, or a tensor or array of one element."""
    return number if number is None or isinstance(number, (int, float, complex)) else number.item()


def measured(op: str, number: Any) -> Any:
    """The same, for a number that only ops will see. A graph computes it, so it is no break."""
    is_real = isinstance(number, Tensor) and not number.dtype.is_complex
    return _tensor.measure(number, op) if is_real else plain(number)


def require(holds: Tensor, complaint: str) -> None:
    """Raises ValueError unless every element is true. It is no break: a graph checks indices."""
    try:
        _tensor.check_index(_tensor.cast(~holds, int64), 1)
    except IndexError:
        raise ValueError(complaint) from None


@function
def get_default_dtype() -> str:
    return dtype_name(default_dtype.cell_contents)


@function
def set_default_dtype(d: DType) -> None:
    if not dtype(d).is_floating_point:
        raise TypeError(f"the default dtype must be a float, not {dtype_name(d)}")
    default_dtype.cell_contents = dtype(d)


@function
def seed(seed: int) -> None:
    seed = int(seed)
    random_seed.cell_contents = seed if -(2**63) <= seed < 2**63 else seed % 2**63
    random_counter.cell_contents = 0


def _manual_program_seed(seed: int) -> None:
    """It seeds static programs, of which there are none."""


@function
def get_rng_state(device: str | None = None) -> list[tuple[int, int]]:
    require_cpu(device)
    return [(random_seed.cell_contents, random_counter.cell_contents)]


@function
def set_rng_state(state_list: list[tuple[int, int]], device: str | None = None) -> None:
    require_cpu(device)
    ((random_seed.cell_contents, random_counter.cell_contents),) = state_list


@function
def in_dynamic_mode() -> bool:
    return True


# Paddle's internals ask the same under other names.
in_dygraph_mode = in_dynamic_or_pir_mode = use_pir_api = in_dynamic_mode


def _current_expected_place() -> object:
    return Tensor.place


@function
def disable_static(place: object = None) -> None:
    """Sotto is always in dynamic mode."""


@function
class finfo(FloatLimits):
    def __init__(self, dtype: DType) -> None:
        if "float" not in dtype_name(dtype) and "complex" not in dtype_name(dtype):
            raise ValueError(f"finfo: {dtype_name(dtype)} is not a float")
        super().__init__(dtype_name(dtype))


@function
class iinfo(IntegerLimits):
    def __init__(self, dtype: DType) -> None:
        if "int" not in dtype_name(dtype):
            raise ValueError(f"iinfo: {dtype_name(dtype)} is not an integer")
        super().__init__(dtype_name(dtype))


@function
class ParamAttr:
    """How a layer should make one parameter."""

    def __init__(
        self,
        name: Name = None,
        initializer: Any = None,
        learning_rate: float = 1.0,
        regularizer: object = None,
        trainable: bool = True,
        do_model_average: bool = True,
        need_clip: bool = True,
    ) -> None:
        self.name = name
        self.initializer = initializer
        self.learning_rate = learning_rate
        self.regularizer = regularizer
        self.trainable = trainable
        self.do_model_average = do_model_average
        self.need_clip = need_clip


_name_counts: dict[str, int] = {}


def next_number(stem: str) -> int:
    """For a stem that has been counted or declared, this costs a trace no second translation."""
    number = _sotto.varying(_name_counts.get(stem, 0))
    _name_counts[stem] = number + 1
    return number


def declare_stem(stem: str) -> None:
    _name_counts.setdefault(stem, 0)


def unique_name(stem: str) -> str:
    return f"{stem}_{next_number(stem)}"


class Parameter(Tensor):
    """A tensor that a layer learns. It shares the elements of `data`."""

    is_distributed, do_model_average = False, None

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if data is not None and not isinstance(data, Tensor):
            raise _sotto.unsupported("making a Parameter from a shape")
        self = super().__new__(cls, [] if data is None else data)
        self.stop_gradient = not requires_grad
        self.optimize_attr, self.regularizer, self.need_clip = {"learning_rate": 1.0}, None, True
        return self

    @classmethod
    def from_tensor(cls, tensor: Tensor) -> Parameter:
        return cls(tensor)

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        self.stop_gradient = not trainable

    def _refuse_main_grad(self, grad: Tensor) -> None:
        raise _sotto.unsupported("a parameter's `main_grad`")

    main_grad = property(None, _refuse_main_grad)

    def __deepcopy__(self, memo: dict[int, object]) -> Parameter:
        copy = super().__deepcopy__(memo)
        for key, value in vars(self).items():
            if key != "name":
                setattr(copy, key, value)
        return copy

    def __repr__(self) -> str:
        return "Parameter containing:\n" + super().__repr__()


Parameter.__name__ = Parameter.__qualname__ = "EagerParamBase"
Parameter.__module__ = "paddle.base.framework"
