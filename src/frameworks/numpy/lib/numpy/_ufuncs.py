"""Functions of one element at a time, and the operators."""

from __future__ import annotations

import math
import operator

import _sotto
import _tensor

from numpy._api import Any, Array, Callable, DType, Tensor, function, publish
from numpy._array import (
    Elements,
    along,
    array_method,
    array_of,
    common_dtype,
    flat_unless_axis,
    generic,
    integer,
    is_fortran,
    is_weak,
    laid_out,
    method,
    ndarray,
    resolve_axis,
    result_of,
    scalar_of,
    tensor_of,
    unsigned,
    view_of,
)
from numpy._dtypes import (
    BOOL,
    FLOAT64,
    INT8,
    INT64,
    UINT8,
    UINT64,
    can_cast,
    dtype,
    dtype_of,
    finfo,
    fits_int64,
    float_holding,
    iinfo,
)
from numpy._errors import are_heeded, check, check_cast, check_product, errstate, occurs, report
from numpy._layouts import following, stacked_as

# Each of these rules gives the dtype to compute in, from the one that the operands promote to.


def _same(common: dtype) -> dtype:
    return common


def _counting(common: dtype) -> dtype:
    return INT8 if common is BOOL else common


def _dividing(common: dtype) -> dtype:
    return common if common.kind in "fc" else FLOAT64


def _logical(common: dtype) -> dtype:
    return BOOL


def _comparing(common: dtype) -> dtype:
    """Wide enough that a Python int outside an array's range can be compared with it."""
    return INT64 if common.kind in "iu" else common


_TESTS = ("isnan", "isinf", "isfinite", "signbit")


def _check_exponent(exponent: Array, working: DType) -> None:
    if dtype(working).kind in "fc":
        return
    is_negative = UFUNCS["less"](exponent, 0)
    if is_negative.any() if is_negative.ndim else is_negative:
        raise ValueError("Integers to negative integer powers are not allowed.")


def with_sign_of(operand: Tensor, total: Array, wanted: DType) -> Array:
    is_widened = wanted is None and operand.dtype is UINT8._element and total.dtype is INT64
    return unsigned(total) if is_widened else total


@function
class ufunc:
    """`on_tensors` computes it. `on_numbers`, if any, is the same for Python's ints and floats."""

    def __init__(
        self,
        name: str,
        nin: int,
        rule: Callable[[dtype], dtype],
        on_tensors: Callable[..., Tensor],
        on_numbers: Callable[..., Any] | None = None,
    ) -> None:
        self.__name__, self.nin = name, nin
        self._rule, self._on_tensors, self._on_numbers = rule, on_tensors, on_numbers

    def __repr__(self) -> str:
        return f"<ufunc '{self.__name__}'>"

    def __call__(
        self, *operands: Array, out: Array = None, dtype: DType = None, where: Array = True
    ) -> Array:
        if len(operands) == self.nin + 1 and out is None:
            operands, out = operands[:-1], operands[-1]
        if len(operands) != self.nin:
            raise TypeError(f"{self.__name__}() takes {self.nin} operands, not {len(operands)}")
        if isinstance(operands[0], Tensor) or isinstance(operands[-1], Tensor):
            if not hasattr(Tensor, "__array_wrap__"):
                raise TypeError("operand 'Tensor' does not support ufuncs: pass its `numpy()`")
            arrays = [each.__array__() if isinstance(each, Tensor) else each for each in operands]
            result = self(*arrays, out=out, dtype=dtype, where=where)
            return Tensor.__array_wrap__(None, result) if out is None else result
        if isinstance(out, tuple):
            (out,) = out
        if out is not None and not isinstance(out, ndarray):
            raise TypeError("return arrays must be of ArrayType")
        if where is not True:
            with errstate(all="ignore"):  # What `where` leaves out has no error.
                own = values = tensor_of(self(*operands, dtype=dtype))
            if are_heeded():
                chosen = [
                    _tensor.where(tensor_of(where, BOOL), tensor_of(x), True) for x in operands
                ]
                self(*map(array_of, chosen), dtype=dtype)
            kept = False if out is None else tensor_of(out)
            if out is not None:
                values = tensor_of(self._store(values, out.copy()))
            values = _tensor.where(tensor_of(where, BOOL), values, kept)
            return result_of(following(values, [own])) if out is None else self._store(values, out)
        working = self._working(operands, dtype)
        if working is UINT64:
            return self._unsigned(operands, out)
        if self._on_tensors is _tensor.pow:
            _check_exponent(operands[1], working)
        if (
            out is None
            and dtype is None
            and (number := self._number(operands, working)) is not None
        ):
            return scalar_of(number)
        tensors = [tensor_of(operand, working) for operand in operands]
        result = self._on_tensors(*tensors)
        if are_heeded():
            for operand, tensor in zip(operands, tensors, strict=True):
                if type(operand) is float:
                    check_cast(tensor, tensor_of(operand))
            if self.__name__ == "matmul":
                check_product(result, tensors, self._on_tensors)
            else:
                check(self.__name__, result, tensors)
        if out is not None:
            return self._store(result, out)
        if self.__name__ == "matmul":
            result = stacked_as(result, tensors)
        elif result.ndim > 1:
            result = following(result, [x._held for x in operands if isinstance(x, ndarray)])
        return result_of(result)

    def _unsigned(self, operands: tuple[Array, ...], out: Array) -> Array:
        """Beside a negative int, NumPy has an error."""
        signed = [x if is_weak(x) else array_of(tensor_of(x, INT64)) for x in operands]
        if any([is_weak(x) and x < 0 for x in operands]):
            raise OverflowError("a negative Python integer is out of bounds for uint64")
        result = unsigned(self(*signed))
        if out is not None and out.dtype.kind == "b":
            raise TypeError(f"Cannot cast ufunc '{self.__name__}' output from uint64 to bool")
        if out is not None:
            out[...] = result
        return result if out is None else out

    def _working(self, operands: tuple[Array, ...], wanted: DType) -> dtype:
        """The dtype to compute in, for a result of the one that is wanted, if any."""
        common = common_dtype(operands)
        if wanted is None:
            return self._rule(common)
        wanted = dtype(wanted)
        if self._rule in (_comparing, _logical) or self.__name__ in _TESTS:
            if wanted is BOOL:
                return self._rule(common)
        elif self._rule(wanted) is wanted:
            if can_cast(common_dtype([*operands, ndarray(0, wanted)]), wanted, "same_kind"):
                return wanted
            if can_cast(common, wanted, "same_kind"):
                return wanted
        raise TypeError(f"ufunc '{self.__name__}' cannot give {wanted} for operands of {common}")

    def outer(self, A: Array, B: Array) -> Array:
        b = tensor_of(B)
        return self(array_of(tensor_of(A)[(..., *[None] * b.ndim)]), array_of(b))

    def _running(self, array: Array, axis: int, dtype: DType) -> list[Array]:
        """The result so far, at each place along an axis."""
        tensor = tensor_of(array, dtype)
        working = self._rule(dtype_of(tensor))
        if dtype is None and self.__name__ in ("add", "multiply") and working.kind in "biu":
            working = INT64
        if self.nin != 2:
            raise ValueError(f"{self.__name__} is not a binary function")
        tensor, axis = tensor_of(tensor, working), resolve_axis(axis, tensor.ndim)
        if tensor.shape[axis] == 0:
            raise _sotto.unsupported(f"running numpy.{self.__name__} along an empty axis")
        totals = [tensor[along(axis, 0)]]
        for place in range(1, tensor.shape[axis]):
            totals.append(self._on_tensors(totals[-1], tensor[along(axis, place)]))
        return totals

    def reduce(self, array: Array, axis: int | None = 0, dtype: DType = None) -> Array:
        if isinstance(axis, tuple):
            raise _sotto.unsupported(f"numpy.{self.__name__}.reduce over a tuple of axes")
        tensor, axis = flat_unless_axis(array, axis)
        totals = self._running(tensor, axis, dtype)
        total = result_of(following(_tensor.cast(totals[-1]), [tensor[along(axis, 0)]]))
        return with_sign_of(tensor, total, dtype)

    def accumulate(self, array: Array, axis: int = 0, dtype: DType = None) -> Array:
        tensor, axis = flat_unless_axis(array, axis)
        totals = self._running(tensor, axis, dtype)
        joined = _tensor.concat([each[along(axis, None)] for each in totals], axis)
        return with_sign_of(tensor, array_of(following(joined, [tensor])), dtype)

    def _number(self, operands: tuple[Array, ...], working: dtype) -> Any:
        """The result, if Python's own arithmetic gives it."""
        if self._on_numbers is None or (working is not FLOAT64 and working is not INT64):
            return None
        numbers = [each._held if isinstance(each, generic) else each for each in operands]
        if not all([is_weak(number) for number in numbers]):
            return None
        try:
            result = self._on_numbers(*map(float if working is FLOAT64 else int, numbers))
        except (ArithmeticError, ValueError):  # where NumPy has an infinity or a NaN
            return None
        if isinstance(result, float):
            return None if are_heeded() and not math.isfinite(result) else result
        return result if fits_int64(result) else None

    def _store(self, result: Tensor, out: Array) -> Array:
        if not can_cast(dtype_of(result), out.dtype, "same_kind"):
            raise TypeError(
                f"Cannot cast ufunc '{self.__name__}' output from {dtype_of(result)!r} to "
                f"{out.dtype!r} with casting rule 'same_kind'"
            )
        if out._is_read_only:
            raise ValueError("output array is read-only")
        out[...] = _tensor.expand(result, out.shape)
        return out


def _or_for_bools(compute: Callable[..., Tensor], for_bools: Any) -> Callable[..., Tensor]:
    return lambda a, *more: (for_bools if a.dtype is BOOL._element else compute)(a, *more)


def _no_negative_bools(*operands: Tensor) -> Tensor:
    raise TypeError("numpy boolean subtract, the `-` operator, is not supported: use `^` or `~`")


def _zero_safe(divide: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """An integer divided by zero gives zero."""

    def compute(a: Tensor, b: Tensor) -> Tensor:
        if a.dtype.is_floating_point:
            return divide(a, b)
        return _tensor.where(b == 0, 0, divide(a, _tensor.where(b == 0, 1, b)))

    return compute


def _shift(scale: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """In two halves, since 2**63 fits in no integer."""

    def compute(a: Tensor, count: Tensor) -> Tensor:
        wide = _tensor.cast(a | 0, INT64._element)  # `|` refuses floats
        count = _tensor.cast(_tensor.where(count < 0, 64, _tensor.minimum(count, 64)), wide.dtype)
        half = count // 2
        return _tensor.cast(scale(scale(wide, 2**half), 2 ** (count - half)), a.dtype)

    return compute


def _number_power(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return math.pow(a, b)
    if not 0 <= b < 64:
        raise OverflowError
    return a**b


def _is_negative(x: Tensor) -> Tensor:
    """Sotto counts all NaNs as equal, and lets a kernel give any of them."""
    if occurs(x != x):
        raise _sotto.unsupported("the sign of a NaN in an array")
    return (x < 0) | (1 / x < 0)


def _trunc(x: Tensor) -> Tensor:
    return _tensor.where(x < 0, _tensor.ceil(x), _tensor.floor(x))


def _whole(rounding: Callable[[float], int]) -> Callable[[Any], Any]:
    return lambda x: math.copysign(rounding(x), x) if isinstance(x, float) else x


def _logarithm(base: int) -> Callable[[Tensor], Tensor]:
    """Exact at the powers of the base."""

    def compute(x: Tensor) -> Tensor:
        wide = _tensor.cast(x, FLOAT64._element)
        estimate = _tensor.log(wide) / math.log(base)
        whole = _tensor.rint(estimate)
        return _tensor.cast(_tensor.where(base**whole == wide, whole, estimate), x.dtype)

    return compute


def _logaddexp(a: Tensor, b: Tensor) -> Tensor:
    gap = _tensor.where(a == b, 0, abs(a - b))
    return _tensor.maximum(a, b) + _tensor.log1p(_tensor.exp(-gap))


def _heaviside(x: Tensor, at_zero: Tensor) -> Tensor:
    return _tensor.where(x == 0, at_zero, _tensor.where(x > 0, 1, _tensor.where(x < 0, 0, x)))


def _hypot(a: Tensor, b: Tensor) -> Tensor:
    """Scaling by a power of two is exact, and keeps the squares in range."""
    largest = _tensor.maximum(abs(a), abs(b))
    scale = _tensor.where(largest > 2.0**500, 2.0**-600, _tensor.fill((), a.dtype, 1))
    scale = _tensor.where(largest < 2.0**-500, 2.0**600, scale)
    x, y = a * scale, b * scale
    is_infinite = (abs(a) == math.inf) | (abs(b) == math.inf)
    return _tensor.where(is_infinite, math.inf, _tensor.sqrt(x * x + y * y) / scale)


def _half_exp(x: Tensor) -> Tensor:
    """`exp(abs(x)) / 2`, which is finite a little further than `exp` is."""
    root = _tensor.exp(abs(x) / 2)
    return root / 2 * root


def _sinh(x: Tensor) -> Tensor:
    near = (_tensor.expm1(x) - _tensor.expm1(-x)) / 2
    if x.dtype.is_complex:
        return near
    return _tensor.where(abs(x) > 700, _tensor.where(x < 0, -_half_exp(x), _half_exp(x)), near)


def _cosh(x: Tensor) -> Tensor:
    near = (_tensor.exp(x) + _tensor.exp(-x)) / 2
    return near if x.dtype.is_complex else _tensor.where(abs(x) > 700, _half_exp(x), near)


def _in_double(compute: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """For a formula whose steps would overflow or round in a narrower float."""

    def widened(*operands: Tensor) -> Tensor:
        if operands[0].dtype.is_complex:
            return compute(*operands)
        return _tensor.cast(compute(*[tensor_of(x, FLOAT64) for x in operands]), operands[0].dtype)

    return widened


def _cathetus(x: Tensor) -> Tensor:
    return _tensor.sqrt((1 - x) * (1 + x))


def _complex() -> Any:
    return __import__("_complex")


def _conjugate(x: Tensor) -> Tensor:
    return _complex().conjugate(x) if x.dtype.is_complex else _tensor.cast(x)


_TABLE: dict[str, tuple[Any, ...]] = {
    "add": (2, _same, _or_for_bools(_tensor.add, _tensor.bit_or), operator.add),
    "subtract": (2, _same, _or_for_bools(_tensor.sub, _no_negative_bools), operator.sub),
    "multiply": (2, _same, _or_for_bools(_tensor.mul, _tensor.bit_and), operator.mul),
    "divide true_divide": (2, _dividing, _tensor.div, operator.truediv),
    "floor_divide": (2, _counting, _zero_safe(_tensor.floor_div), operator.floordiv),
    "remainder mod": (2, _counting, _zero_safe(_tensor.remainder), operator.mod),
    "power pow": (2, _counting, _tensor.pow, _number_power),
    "maximum": (2, _same, _tensor.maximum, lambda a, b: a if a >= b or a != a else b),
    "minimum": (2, _same, _tensor.minimum, lambda a, b: a if a <= b or a != a else b),
    "fmax": (2, _same, lambda a, b: _tensor.where((a >= b) | (b != b), a, b)),
    "fmin": (2, _same, lambda a, b: _tensor.where((a <= b) | (b != b), a, b)),
    "heaviside": (2, float_holding, _heaviside),
    "arctan2 atan2": (2, float_holding, _tensor.atan2, math.atan2),
    "hypot": (2, float_holding, _in_double(_hypot), math.hypot),
    "logaddexp": (2, float_holding, _in_double(_logaddexp)),
    "copysign": (
        2,
        float_holding,
        lambda a, b: _tensor.where(_is_negative(b), -abs(a), abs(a)),
        math.copysign,
    ),
    "bitwise_and": (2, _same, _tensor.bit_and),
    "bitwise_or": (2, _same, _tensor.bit_or),
    "bitwise_xor": (2, _same, _tensor.bit_xor),
    "left_shift": (2, _counting, _shift(_tensor.mul)),
    "right_shift": (2, _counting, _shift(_tensor.floor_div)),
    "logical_and": (2, _logical, _tensor.bit_and),
    "logical_or": (2, _logical, _tensor.bit_or),
    "logical_xor": (2, _logical, _tensor.bit_xor),
    "equal": (2, _comparing, operator.eq, operator.eq),
    "not_equal": (2, _comparing, operator.ne, operator.ne),
    "less": (2, _comparing, operator.lt, operator.lt),
    "less_equal": (2, _comparing, operator.le, operator.le),
    "greater": (2, _comparing, operator.gt, operator.gt),
    "greater_equal": (2, _comparing, operator.ge, operator.ge),
    "matmul": (2, _same, _or_for_bools(_tensor.matmul, lambda a, b: (a * 1) @ (b * 1) > 0)),
    "negative": (1, _same, _or_for_bools(_tensor.neg, _no_negative_bools), operator.neg),
    "conjugate conj": (1, _counting, _conjugate),
    "positive": (1, _same, _tensor.cast, operator.pos),
    "absolute abs": (1, _same, _or_for_bools(_tensor.abs, _tensor.cast), abs),
    "fabs": (1, float_holding, _tensor.abs, abs),
    "sign": (1, _same, lambda x: _tensor.where(x > 0, 1, _tensor.where(x < 0, -1, abs(x)))),
    "invert bitwise_not": (1, _same, _tensor.bit_not),
    "logical_not": (1, _logical, _tensor.bit_not),
    "square": (1, _counting, lambda x: x * x, lambda x: x * x),
    "reciprocal": (1, _counting, lambda x: _tensor.cast(1 / x, x.dtype)),
    "floor": (1, _same, _or_for_bools(_tensor.floor, _tensor.cast), _whole(math.floor)),
    "ceil": (1, _same, _or_for_bools(_tensor.ceil, _tensor.cast), _whole(math.ceil)),
    "trunc": (1, _same, _or_for_bools(_trunc, _tensor.cast), _whole(math.trunc)),
    "rint": (1, float_holding, _tensor.rint, _whole(float.__round__)),
    "sqrt": (1, float_holding, _tensor.sqrt, math.sqrt),
    "exp": (1, float_holding, _tensor.exp, math.exp),
    "exp2": (1, float_holding, lambda x: 2**x),
    "expm1": (1, float_holding, _tensor.expm1, math.expm1),
    "log": (1, float_holding, _tensor.log, math.log),
    "log2": (1, float_holding, _logarithm(2), math.log2),
    "log10": (1, float_holding, _logarithm(10), math.log10),
    "log1p": (1, float_holding, _tensor.log1p, math.log1p),
    "sin": (1, float_holding, _tensor.sin, math.sin),
    "cos": (1, float_holding, _tensor.cos, math.cos),
    "tan": (1, float_holding, _in_double(lambda x: _tensor.sin(x) / _tensor.cos(x)), math.tan),
    "arcsin asin": (1, float_holding, lambda x: _tensor.atan2(x, _cathetus(x)), math.asin),
    "arccos acos": (1, float_holding, lambda x: _tensor.atan2(_cathetus(x), x), math.acos),
    "arctan atan": (1, float_holding, lambda x: _tensor.atan2(x, 1), math.atan),
    "sinh": (1, float_holding, _in_double(_sinh), math.sinh),
    "cosh": (1, float_holding, _in_double(_cosh), math.cosh),
    "tanh": (1, float_holding, _tensor.tanh, math.tanh),
    "radians deg2rad": (1, float_holding, lambda x: x * (math.pi / 180), math.radians),
    "degrees rad2deg": (1, float_holding, lambda x: x * (180 / math.pi), math.degrees),
    "signbit": (1, float_holding, _is_negative, lambda x: math.copysign(1, x) < 0),
    "isnan": (1, float_holding, lambda x: x != x, math.isnan),
    "isinf": (1, float_holding, lambda x: abs(x) == math.inf, math.isinf),
    "isfinite": (1, float_holding, lambda x: abs(x) < math.inf, math.isfinite),
}

UFUNCS: dict[str, ufunc] = {}
for _names, _row in _TABLE.items():
    UFUNCS.update(dict.fromkeys(_names.split(), ufunc(_names.split()[0], *_row)))
publish(**UFUNCS)

_OPERANDS = (Elements, int, float, complex, list, tuple, range)


def _beside(scalar: Array, tensor: Tensor) -> Any:
    """A scalar that is none of Python's takes a tensor's dtype, even if it loses its fraction."""
    is_kept = scalar.dtype.kind == "c" or tensor.dtype.is_complex
    if is_kept or (type(scalar._held) is int and tensor.dtype is not BOOL._element):
        return scalar._held
    return _tensor.cast(tensor_of(scalar), tensor.dtype)


def _check_wrapping(compute: ufunc, a: Array, b: Array, result: Array) -> None:
    """Integers wrap in silence, but for scalars under an operator."""
    if not isinstance(a, ndarray) and not isinstance(b, ndarray):
        exact = compute._on_tensors(tensor_of(a, FLOAT64), tensor_of(b, FLOAT64))
        has_wrapped = abs(exact - tensor_of(result, FLOAT64)) > iinfo(result.dtype).max / 2
        report("over", f"scalar {compute.__name__}", has_wrapped)


def _with_wrapping_tensor(
    stem: str, compute: ufunc, a: Array, tensor: Tensor, is_reflected: bool
) -> Any:
    """Such a tensor takes a scalar for a number, and an array only if the tensor comes first."""
    if isinstance(a, generic):
        on_tensors = getattr(operator, f"__{stem}__")
        return on_tensors(tensor, a.item()) if is_reflected else on_tensors(a.item(), tensor)
    if not is_reflected and stem in ("add", "ge", "gt", "le", "lt", "matmul", "mul", "sub"):
        return NotImplemented
    result = compute(tensor, a) if is_reflected else compute(a, tensor)
    return _tensor.cast(result, bool) if stem in ("eq", "ne") else result


def _operator(stem: str, compute: ufunc, is_reflected: bool) -> Callable[..., Array]:
    on_tensors = getattr(operator, f"__{stem}__")

    def apply(self: Array, other: Any) -> Array:
        if isinstance(other, Tensor) and hasattr(Tensor, "__array_wrap__"):
            return _with_wrapping_tensor(stem, compute, self, other, is_reflected)
        if isinstance(other, Tensor):  # The tensor's rules hold, and the result is a tensor
            held = self._held
            if isinstance(self, generic) and not isinstance(self, (float, complex)):
                held = _beside(self, other)
            return on_tensors(other, held) if is_reflected else on_tensors(held, other)
        if isinstance(other, _OPERANDS):
            if stem == "mul" and isinstance(self, generic) and isinstance(other, (list, tuple)):
                return other * operator.index(self)
            a, b = (other, self) if is_reflected else (self, other)
            result = compute(a, b)
            if isinstance(result, integer) and stem in ("add", "sub", "mul") and are_heeded():
                _check_wrapping(compute, a, b, result)
            return result
        if getattr(type(other), "__array_ufunc__", True) is None or stem not in ("eq", "ne"):
            return NotImplemented
        return _compare_with_object(self, other, compute, on_tensors)

    return apply


def _compare_with_object(a: Array, other: Any, compute: ufunc, on_objects: Any) -> Array:
    """`==` or `!=`. What is no sequence of numbers is compared with each element, as an object."""
    kind = type(other)
    if other is None or isinstance(other, (str, bytes, dict, set)) or kind.__eq__ is object.__eq__:
        if not hasattr(kind, "__array__"):
            return result_of(_tensor.fill(a.shape, BOOL._element, on_objects is operator.ne))
    if hasattr(other, "__array__") or (hasattr(kind, "__len__") and hasattr(kind, "__getitem__")):
        return compute(a, other)
    answers = [bool(on_objects(each, other)) for each in a.ravel().tolist()]
    return result_of(_tensor.reshape(tensor_of(answers, BOOL), a.shape))


def _in_place(compute: ufunc) -> Callable[..., Array]:
    def apply(self: Array, other: Any) -> Array:
        if isinstance(other, Tensor) and hasattr(Tensor, "__array_wrap__"):
            return NotImplemented  # the plain operator decides
        is_known = isinstance(other, (*_OPERANDS, Tensor))
        return compute(self, other, out=self) if is_known else NotImplemented

    return apply


def _prefix(compute: ufunc) -> Callable[..., Array]:
    return lambda self: compute(self)


def _pairs(text: str) -> list[tuple[str, ufunc]]:
    return [(pair.split("=")[0], UFUNCS[pair.split("=")[1]]) for pair in text.split()]


_ARITHMETIC = """add=add sub=subtract mul=multiply truediv=divide floordiv=floor_divide mod=mod
    pow=power matmul=matmul and=bitwise_and or=bitwise_or xor=bitwise_xor lshift=left_shift
    rshift=right_shift"""
_COMPARISONS = "eq=equal ne=not_equal lt=less le=less_equal gt=greater ge=greater_equal"

for _stem, _compute in _pairs(_ARITHMETIC):
    setattr(Elements, f"__{_stem}__", _operator(_stem, _compute, False))
    setattr(Elements, f"__r{_stem}__", _operator(_stem, _compute, True))
    setattr(ndarray, f"__i{_stem}__", _in_place(_compute))
for _stem, _compute in _pairs(_COMPARISONS):
    setattr(Elements, f"__{_stem}__", _operator(_stem, _compute, False))
for _stem, _compute in _pairs("neg=negative pos=positive abs=absolute invert=invert"):
    setattr(Elements, f"__{_stem}__", _prefix(_compute))


@array_method
def __divmod__(self: Array, other: Array) -> tuple[Array, Array]:
    return self // other, self % other


@array_method
def __rdivmod__(self: Array, other: Array) -> tuple[Array, Array]:
    return other // self, other % self


def _part(value: Array, which: int) -> Array:
    part = _complex().parts(tensor_of(value))[which]
    return view_of(value, part) if isinstance(value, ndarray) else result_of(_tensor.cast(part))


@function
def real(val: Array) -> Array:
    if is_weak(val):
        return val.real
    if common_dtype([val]).kind == "c":
        return _part(val, 0)
    return val if isinstance(val, Elements) else array_of(tensor_of(val))


@function
def imag(val: Array) -> Array:
    if is_weak(val):
        return val.imag
    if common_dtype([val]).kind == "c":
        return _part(val, 1)
    zeros = result_of(_tensor.fill(tensor_of(val).shape, common_dtype([val])._element, 0))
    if isinstance(zeros, ndarray):
        zeros.setflags(write=False)
    return zeros


@function
def iscomplexobj(x: Array) -> bool:
    return common_dtype([x]).kind == "c"


@function
def angle(z: Array, deg: bool = False) -> Array:
    turn = UFUNCS["arctan2"](imag(z), real(z))
    return turn * (180 / math.pi) if deg else turn


_elements: Any = Elements
_elements.real = property(real, lambda self, value: real(self).__setitem__(..., value))
_elements.imag = property(imag, lambda self, value: imag(self).__setitem__(..., value))
_elements.conj = _elements.conjugate = lambda self: (
    UFUNCS["conjugate"](self) if self.dtype.kind == "c" else self
)


@method
def round(a: Array, decimals: int = 0) -> Array:
    if isinstance(a, Tensor):  # NumPy leaves it to the object's own method.
        return a.round(decimals=decimals)
    given, scale = common_dtype([a]), 10.0 ** abs(decimals)
    if given.kind == "c":
        return round(real(a), decimals) + round(imag(a), decimals) * 1j
    if given is BOOL and decimals == 0:
        return UFUNCS["rint"](a)
    if given.kind != "f" and decimals >= 0:
        return UFUNCS["positive"](a)
    grow, shrink = UFUNCS["multiply"], UFUNCS["divide"]
    if decimals < 0:
        grow, shrink = shrink, grow
    rounded = shrink(UFUNCS["rint"](grow(a, scale)), scale)
    if decimals and isinstance(a, ndarray) and a.ndim > 1:
        rounded = array_of(laid_out(rounded._held, "F" if is_fortran("A", a._held) else "C"))
    return rounded if given.kind == "f" else rounded.astype(given)


@method
def clip(
    a: Array, a_min: Array = None, a_max: Array = None, out: Array = None, **named: Array
) -> Array:
    low, high = named.pop("min", a_min), named.pop("max", a_max)
    if named:
        raise TypeError(f"clip() got an unexpected keyword argument '{next(iter(named))}'")
    if isinstance(a, Tensor) and out is None:
        return a.clip(low, high)
    if (given := common_dtype([a])).kind in "iu":  # A bound that the dtype cannot pass is none.
        low = None if type(low) is int and low < iinfo(given).min else low
        high = None if type(high) is int and high > iinfo(given).max else high
    raised = UFUNCS["positive"](a) if low is None else UFUNCS["maximum"](a, low)
    return UFUNCS["minimum"](raised, raised if high is None else high, out=out)


@function
def nan_to_num(
    x: Array,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Array:
    tensor = _tensor.cast(tensor_of(x))
    if tensor.dtype.is_complex:
        _tensor.refuse_complex("nan_to_num")
    if tensor.dtype.is_floating_point:
        largest = tensor_of(finfo(dtype_of(tensor)).max)
        high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
        finite = _tensor.where(tensor == -math.inf, low, tensor)
        finite = _tensor.where(tensor == math.inf, high, finite)
        tensor = _tensor.where(tensor != tensor, nan, finite)
    if copy or not isinstance(x, ndarray):
        return result_of(following(tensor, [tensor_of(x)]))
    x[...] = tensor
    return x


@function
def isclose(
    a: Array, b: Array, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Array:
    x = a if is_weak(a) or isinstance(a, Elements) else array_of(tensor_of(a))
    y = b * 1.0 if is_weak(b) else array_of(tensor_of(b, common_dtype([b, 1.0])))
    with errstate(all="ignore"):
        is_near = UFUNCS["less_equal"](abs(x - y), atol + rtol * abs(y))
    close = is_near & (abs(y) < math.inf) | (x == y)
    return close | ((x != x) & (y != y)) if equal_nan else close


publish(around=round)
