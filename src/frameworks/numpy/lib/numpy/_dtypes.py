"""Element types and their promotion. There is one `dtype` object for each."""

from __future__ import annotations

import _sotto
import _tensor

from numpy._api import Any, DType, function

# What each spelling of a dtype stands for: names, codes, Python's types and the scalar types.
spellings: dict[object, dtype] = {}
_by_element: dict[object, dtype] = {}

_LACKING_NAMES = "uint16 uint32 object str bytes O U S".split()


@function
class dtype:
    name: str
    kind: str
    char: str
    itemsize: int
    type: Any
    _element: Any  # as `_tensor` calls it

    def __new__(cls, given: DType) -> dtype:
        found = _find(given)
        if found is not None:
            return found
        if given in _LACKING_NAMES or given is object or given is str:
            raise _sotto.unsupported(f"the NumPy dtype {getattr(given, '__name__', given)}")
        if hasattr(given, "__sotto_refuse__"):
            given.__sotto_refuse__()  # the stand-in for a scalar type
        raise TypeError(f"data type {given!r} not understood")

    @property
    def __sotto_dtype__(self) -> Any:
        """Lets Paddle's functions take this as a dtype."""
        return self._element

    def __eq__(self, other: object) -> bool:
        return _find(other) is self

    def __le__(self, other: DType) -> bool:
        return can_cast(self, other)

    def __lt__(self, other: DType) -> bool:
        return self != other and can_cast(self, other)

    def __ge__(self, other: DType) -> bool:
        return can_cast(other, self)

    def __gt__(self, other: DType) -> bool:
        return self != other and can_cast(other, self)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"dtype('{self.name}')"

    def __copy__(self) -> dtype:
        return self

    def __deepcopy__(self, memo: object) -> dtype:
        return self


def _find(given: object) -> dtype | None:
    if isinstance(given, dtype):
        return given
    return spellings.get(given) if given is None or isinstance(given, (str, type)) else None


def _define(name: str, kind: str, char: str, *others: object) -> dtype:
    new = object.__new__(dtype)
    new._element = _tensor.dtype(name)
    new.name, new.kind, new.char, new.itemsize = name, kind, char, new._element.itemsize
    _by_element[new._element] = new
    codes = [f"{order}{kind}{new.itemsize}" for order in ("", "<", "=", "|")]
    for spelling in (name, char, *codes, *others):
        spellings[spelling] = new
    return new


BOOL = _define("bool", "b", "?", bool, "bool_")
UINT8 = _define("uint8", "u", "B")
INT8 = _define("int8", "i", "b")
INT16 = _define("int16", "i", "h", "short")
INT32 = _define("int32", "i", "i")
INT64 = _define("int64", "i", "l", int, "int", "long")
FLOAT16 = _define("float16", "f", "e", "half")
FLOAT32 = _define("float32", "f", "f", "single")
FLOAT64 = _define("float64", "f", "d", float, "float", "double", None)
COMPLEX64 = _define("complex64", "c", "F", "csingle")
COMPLEX128 = _define("complex128", "c", "D", complex, "complex", "cdouble")


class _Unheld(dtype):
    """No tensor has it, so whatever asks for its element is refused. See `_unsigned`."""

    name, kind, char, itemsize = "uint64", "u", "L", 8

    @property
    def _element(self) -> Any:
        raise _sotto.unsupported("this use of the NumPy dtype uint64")


UINT64 = spellings["uint64"] = object.__new__(_Unheld)

RANKS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


def fits_int64(value: int) -> bool:
    """Compares with machine numbers only, so that a symbolic value stays so."""
    return -0x7FFF_FFFF_FFFF_FFFF <= value <= 0x7FFF_FFFF_FFFF_FFFF


def dtype_of(tensor: Any) -> dtype:
    found = _by_element.get(tensor.dtype)
    if found is None:
        raise _sotto.unsupported(f"a NumPy array of {tensor.dtype}")
    return found


def float_holding(given: dtype) -> dtype:
    """The narrowest float in which to compute with `given`."""
    if given.kind in "fc":
        return given
    return FLOAT16 if given.itemsize == 1 else FLOAT32 if given is INT16 else FLOAT64


@function
@_sotto.as_builtin
def promote_types(type1: DType, type2: DType) -> dtype:
    a, b = dtype(type1), dtype(type2)
    if a is b or b is BOOL:
        return a
    if a is BOOL:
        return b
    if a.kind == "c" or b.kind == "c":
        is_wide = {float_holding(a), float_holding(b)} & {FLOAT64, COMPLEX128}
        return COMPLEX128 if is_wide else COMPLEX64
    if a.kind == "f" or b.kind == "f":
        a, b = float_holding(a), float_holding(b)
    elif a is UINT64 or b is UINT64:
        return UINT64 if a.kind == b.kind else FLOAT64
    elif a.itemsize == b.itemsize:  # int8 and uint8
        return INT16
    return a if a.itemsize > b.itemsize else b


@function
def can_cast(from_: DType, to: DType, casting: str = "safe") -> bool:
    source, target = dtype(getattr(from_, "dtype", from_)), dtype(to)
    if casting == "safe":
        return promote_types(source, target) is target
    if casting == "same_kind":
        return "buifc".index(source.kind) <= "buifc".index(target.kind)
    if casting not in ("no", "equiv", "unsafe"):
        raise ValueError(f"there is no casting rule named {casting!r}")
    return casting == "unsafe" or source is target


@function
class iinfo:
    def __init__(self, int_type: DType) -> None:
        self.dtype = dtype(int_type)
        if self.dtype.kind not in "iu":
            raise ValueError(f"Invalid integer data type '{self.dtype.kind}'.")
        self.bits = 8 * self.dtype.itemsize
        self.min = 0 if self.dtype.kind == "u" else -(1 << self.bits - 1)
        self.max = self.min + (1 << self.bits) - 1


# The bits of the fraction, the first power of two that overflows, and the reliable decimal digits.
_FLOAT_FORMATS = {2: (10, 16, 3), 4: (23, 128, 6), 8: (52, 1024, 15)}


@function
class finfo:
    def __init__(self, float_type: DType) -> None:
        self.dtype = dtype(float_type)
        if self.dtype.kind == "c":
            self.dtype = FLOAT32 if self.dtype is COMPLEX64 else FLOAT64
        if self.dtype.kind != "f":
            raise ValueError(f"data type {self.dtype!r} not compatible with finfo")
        self.bits = 8 * self.dtype.itemsize
        self.nmant, self.maxexp, self.precision = _FLOAT_FORMATS[self.dtype.itemsize]
        scalar = self.dtype.type
        largest = (2 - 2.0**-self.nmant) * 2.0 ** (self.maxexp - 1)
        self.eps, self.max, self.min = scalar(2.0**-self.nmant), scalar(largest), scalar(-largest)
        self.tiny = self.smallest_normal = scalar(2.0 ** (2 - self.maxexp))
        self.resolution = scalar(10.0**-self.precision)
