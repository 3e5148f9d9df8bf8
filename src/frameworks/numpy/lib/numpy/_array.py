"""Arrays and scalars, and how other values become them.

An array wraps a tensor that never has a history, and its views wrap views of that tensor. A scalar
holds a tensor of rank 0, or else a Python number if its type is `bool`, `int64` or `float64`, so
that a trace can use `np.sqrt(width)` as a number without reading a tensor. A `float64` is a
`float` and a `complex128` a `complex`, and so they always hold the number.
"""

from __future__ import annotations

import numbers
from operator import index

import _host
import _sotto
import _tensor

from numpy._api import Any, Array, DType, Iterator, Shape, Tensor, function, publish
from numpy._dtypes import (
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT64,
    INT64,
    RANKS,
    UINT64,
    dtype,
    dtype_of,
    iinfo,
    promote_types,
    spellings,
)
from numpy._errors import are_heeded, check_cast
from numpy._layouts import copy_in_order, in_order, interleaved, own_order, picked_order
from numpy.exceptions import AxisError


class Elements:
    """What arrays and scalars share. Other files add the operators and most of the methods."""

    __slots__ = ()
    _is_unsigned = False  # of 64 bits
    _held: Any
    dtype: Any
    ravel: Any
    round: Any

    def __sotto_tensor__(self) -> Tensor:
        """Lends the elements: writing to the tensor writes to the array."""
        return self._held

    def _from_elements(self) -> tuple[Any, tuple[Tensor]]:
        """The call that makes it again, in another process."""
        return array_of if isinstance(self, ndarray) else result_of, (tensor_of(self),)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.__sotto_tensor__().shape)

    @property
    def ndim(self) -> int:
        return self.__sotto_tensor__().ndim

    @property
    def size(self) -> int:
        return _tensor.count(self.__sotto_tensor__())

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    def item(self, *place: Any) -> Any:
        if not place:
            return self._held.item() if isinstance(self._held, Tensor) else self._held
        if len(place) > 1:
            return self[place].item()
        return (self if isinstance(place[0], tuple) else self.ravel())[place[0]].item()

    def tolist(self) -> Any:
        return self._held.tolist() if isinstance(self._held, Tensor) else self._held

    def _number(self) -> Any:
        if isinstance(self._held, Tensor) and self._held.ndim:
            raise TypeError("only 0-dimensional arrays can be converted to Python scalars")
        return self.item()

    def __bool__(self) -> bool:
        if isinstance(self._held, Tensor) and _tensor.count(self._held) != 1:
            many = "an array with more than one element" if self.size else "an empty array"
            raise ValueError(f"The truth value of {many} is ambiguous. Use a.any() or a.all()")
        return bool(self._held)

    def __int__(self) -> int:
        return int(self._number())

    def __float__(self) -> float:
        return float(self._number())

    def __complex__(self) -> complex:
        return complex(self._number())

    def __index__(self) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"a value of {self.dtype} cannot be interpreted as an integer")
        return self._number()

    def __format__(self, spec: str) -> str:
        return format(self._number(), spec) if spec or self.ndim == 0 else str(self)

    def __getitem__(self, key: Any) -> Array:
        tensor, items = _subscript(self.__sotto_tensor__(), key)
        part = tensor[items]
        if part.ndim == 0 and not any(item is ... for item in items):
            return result_of(_tensor.cast(part))
        if part.ndim > 1 and any([isinstance(item, Tensor) and item.ndim for item in items]):
            part = in_order(part, picked_order(tensor, items, part))
        return array_of(_tensor.cast(part)) if isinstance(self, generic) else view_of(self, part)

    def copy(self, order: str = "C") -> Array:
        return self

    def __copy__(self) -> Array:
        return self.copy("K")

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy("K")


def method(definition: Any) -> Any:
    """Publishes both `numpy.f(a, ...)` and `a.f(...)`."""
    setattr(Elements, definition.__name__, definition)
    return function(definition)


def array_method(definition: Any) -> Any:
    """Publishes `a.f(...)`."""
    setattr(Elements, definition.__name__, definition)
    return definition


class flagsobj:
    """`a.flags`, whose attributes are also its items, in capitals."""

    def __init__(self, array: Array) -> None:
        self._array = array

    @property
    def writeable(self) -> bool:
        return not self._array._is_read_only

    @writeable.setter
    def writeable(self, allowed: bool) -> None:
        self._array.setflags(write=bool(allowed))

    @property
    def c_contiguous(self) -> bool:
        return self._array._held.is_contiguous()

    @property
    def f_contiguous(self) -> bool:
        return self._array.T._held.is_contiguous()

    contiguous = c_contiguous

    def __getitem__(self, name: str) -> bool:
        return getattr(self, name.lower())

    def __setitem__(self, name: str, value: bool) -> None:
        if name != "WRITEABLE":
            raise _sotto.unsupported(f"setting the flag {name} of a NumPy array")
        self.writeable = value

    def __getattr__(self, name: str) -> Any:
        return _tensor.lack_attribute(f"numpy.ndarray.flags.{name}")


@function
class ndarray(Elements):
    __slots__ = ("_held", "_is_read_only", "_guardian", "__weakref__")
    __hash__ = None  # type: ignore[assignment]
    _guardian: Any  # the read-only array, if any, that this began as a view of
    flags = property(flagsobj)

    def __new__(cls, shape: Shape, dtype: DType = float) -> ndarray:
        if cls is not ndarray:
            raise _sotto.unsupported("a subclass of numpy.ndarray")
        return array_of(_tensor.fill(shape, element_of(dtype), 0))

    @property
    def dtype(self) -> Any:
        return dtype_of(self._held)

    @dtype.setter
    def dtype(self, _: DType) -> None:
        raise _sotto.unsupported("assigning to numpy.ndarray.dtype")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._held.shape)

    @shape.setter
    def shape(self, sizes: Shape) -> None:
        reshaped = self.reshape(sizes)._held  # type: ignore[attr-defined]
        if not _tensor.share_storage(reshaped, self._held):
            raise AttributeError("that shape needs a copy of the elements: use `reshape`")
        self._held = reshaped

    @property
    def __array_interface__(self) -> dict[str, Any]:
        from _absent import AbsentValue

        size = self.dtype.itemsize
        spelling = f"{'<' if size > 1 else '|'}{self.dtype.kind}{size}"
        steps = tuple([step * size for step in _tensor.strides(self._held)])
        return {
            "data": (AbsentValue("an array's address", _sotto.unsupported), self._is_read_only),
            "strides": None if self.flags.c_contiguous else steps,
            "descr": [("", spelling)],
            "typestr": spelling,
            "shape": self.shape,
            "version": 3,
        }

    def __len__(self) -> int:
        if self._held.ndim == 0:
            raise TypeError("len() of unsized object")
        return self._held.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __setitem__(self, key: Any, value: Array) -> None:
        if self._is_read_only:
            raise ValueError("assignment destination is read-only")
        tensor, items = _subscript(self._held, key)
        values = tensor_of(value, self.dtype)
        if values.ndim and len(items) == tensor.ndim and all([type(x) is int for x in items]):
            raise ValueError("setting an array element with a sequence.")
        tensor[items] = values

    def setflags(self, write: bool | None = None) -> None:
        if write and self._guardian is not None and self._guardian._is_read_only:
            raise ValueError("cannot set WRITEABLE flag to True of this array")
        if write is not None:
            self._is_read_only = not write

    def copy(self, order: str = "C") -> Array:
        return array_of(laid_out(self._held, order))

    def __class_getitem__(cls, parameters: object) -> type:
        return cls

    def fill(self, value: Array) -> None:
        if tensor_of(value, self.dtype).ndim:
            raise ValueError("setting an array element with a sequence.")
        self[...] = value

    def sort(self, axis: int = -1, kind: str | None = None) -> None:
        self[...] = _tensor.gather(self._held, axis, _tensor.argsort(self._held, axis))


@function
class generic(Elements):
    __iter__ = None
    _is_read_only = True

    def __new__(cls, value: Array = 0) -> Array:
        if cls not in spellings:
            raise TypeError(f"cannot create 'numpy.{cls.__name__}' instances")
        if isinstance(value, str) and cls.dtype is not BOOL:
            value = {"f": float, "c": complex}.get(cls.dtype.kind, int)(value)
        if isinstance(value, (int, float)) and cls.dtype in _PYTHON_TYPES:
            return scalar_of(_checked(value, cls.dtype))
        tensor = _tensor.cast(tensor_of(value, cls.dtype))
        if are_heeded() and isinstance(value, (float, Elements)) and cls.dtype.kind == "f":
            check_cast(tensor, tensor_of(value, FLOAT64))
        return result_of(tensor)

    def __sotto_tensor__(self) -> Tensor:
        held = self._held
        if isinstance(held, Tensor):
            return _tensor.steady(held)
        return _tensor.fill((), self.dtype._element, held)

    def item(self, *place: Any) -> Any:
        if place or not isinstance(self._held, Tensor):
            return super().item(*place)
        return _tensor.steady_item(self.__sotto_tensor__())

    def tolist(self) -> Any:
        return self.item()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __hash__(self) -> int:
        return hash(self.item())

    def __round__(self, digits: int | None = None) -> Array:
        return round(self.item()) if digits is None else self.round(digits)

    def __trunc__(self) -> int:
        return int(self)


def _scalar_type(name: str, *bases: type) -> Any:
    new = function(type(name, bases, {}))
    if name in spellings:
        new.dtype, spellings[name].type = spellings[name], new  # type: ignore[attr-defined]
        new.__sotto_dtype__ = spellings[name]._element  # type: ignore[attr-defined]
        spellings[new] = spellings[name]
    return new


number = _scalar_type("number", generic)
integer = _scalar_type("integer", number)
signedinteger = _scalar_type("signedinteger", integer)
inexact = _scalar_type("inexact", number)
floating = _scalar_type("floating", inexact)
complexfloating = _scalar_type("complexfloating", inexact)
bool_ = _scalar_type("bool", generic)
unsignedinteger = _scalar_type("unsignedinteger", integer)
_scalar_type("uint8", unsignedinteger)
_scalar_type("int8", signedinteger)
short = _scalar_type("int16", signedinteger)
intc = _scalar_type("int32", signedinteger)
int64 = _scalar_type("int64", signedinteger)
half = _scalar_type("float16", floating)
single = _scalar_type("float32", floating)
float64 = _scalar_type("float64", floating, float)
csingle = _scalar_type("complex64", complexfloating)
complex128 = _scalar_type("complex128", complexfloating, complex)


@function
class uint64(unsignedinteger):  # type: ignore[misc, valid-type]
    _is_unsigned = True
    dtype = UINT64

    def __new__(cls, value: Array = 0) -> Array:
        return unsigned(int64(value))

    def __sotto_tensor__(self) -> Tensor:
        held = self._held
        return held if isinstance(held, Tensor) else _tensor.fill((), INT64._element, held)

    def __repr__(self) -> str:
        return f"np.uint64({self.item()})"


def unsigned(value: Array) -> Array:
    """The `uint64` that an array or scalar of `int64` stands for."""
    from numpy import _unsigned

    return _unsigned.unsigned(value)


UINT64.type, spellings[uint64] = uint64, UINT64

numbers.Integral.register(integer)
numbers.Real.register(floating)
numbers.Complex.register(complexfloating)

_PYTHON_TYPES: dict[dtype, Any] = {BOOL: bool, INT64: int, FLOAT64: float}


def element_of(given: DType) -> Any:
    return dtype(given)._element


def array_of(tensor: Tensor) -> Array:
    """An array that shares the elements of `tensor`."""
    if type(tensor) is not Tensor and tensor.dtype.is_complex:
        tensor = interleaved(tensor)
    array = object.__new__(ndarray)
    array._held, array._is_read_only, array._guardian = tensor, False, None
    return array


def view_of(source: Array, tensor: Tensor) -> Array:
    """The same, for a tensor that may be a view of `source`, and then is read-only if that is."""
    if isinstance(source, generic):  # which never changes
        return result_of(_tensor.cast(tensor))
    view = array_of(tensor)
    if type(source) is ndarray and source._is_read_only:
        if _tensor.share_storage(source._held, tensor):
            view._is_read_only = True
            view._guardian = source if source._guardian is None else source._guardian
    return view


def scalar_of(value: complex) -> Array:
    """The scalar that holds a Python number."""
    if isinstance(value, float):
        scalar: Any = float.__new__(float64, value)
    elif isinstance(value, complex):
        scalar = complex.__new__(complex128, value)
    else:
        scalar = object.__new__(bool_ if isinstance(value, bool) else int64)
    scalar._held = value
    return scalar


def result_of(tensor: Tensor) -> Array:
    """What a function returns for a new tensor: a scalar if its rank is 0."""
    if tensor.ndim:
        return array_of(tensor)
    if tensor.dtype is FLOAT64._element or tensor.dtype is COMPLEX128._element:
        return scalar_of(_tensor.steady_item(tensor))
    scalar: Any = object.__new__(dtype_of(tensor).type)
    scalar._held = tensor
    return scalar


def is_fortran(order: str | None, tensor: Tensor) -> bool:
    """Whether the first axis is to change fastest."""
    if order in ("A", "K") and not tensor.is_contiguous():
        return reversed_axes(tensor).is_contiguous()
    if order not in (None, "A", "C", "F", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    return order == "F"


def reversed_axes(tensor: Tensor) -> Tensor:
    return _tensor.permute(tensor, range(tensor.ndim)[::-1])


def laid_out(tensor: Tensor, order: str | None) -> Tensor:
    """A dense copy."""
    if order == "K":
        return copy_in_order(tensor, own_order(tensor))
    if is_fortran(order, tensor):
        return reversed_axes(_tensor.cast(reversed_axes(tensor)))
    return _tensor.cast(tensor)


def _from_tensor(tensor: Tensor) -> Array:
    """An array with a copy of the elements of `tensor`."""
    return array_of(_tensor.cast(tensor.detach(), dtype_of(tensor)._element))


def _checked(value: Any, target: dtype) -> Any:
    """A Python number, of the kind of `target` and within its range."""
    if target.kind not in "iu":
        return bool(value) if target is BOOL else float(value)
    value, limits = int(value), iinfo(target)
    if not limits.min <= value <= limits.max:
        raise OverflowError(f"Python integer {value} out of bounds for {target}")
    return value


def _adopted(value: Any) -> Any:
    """An array or a list, for an object of another library that stands for one."""
    if _host.is_proxy(value):
        if isinstance(array := __import__("_outside").as_array(value), Elements):
            return array
    elif hasattr(value, "__array__") and isinstance(array := value.__array__(), (Elements, Tensor)):
        return array
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    if not is_sequence or isinstance(value, (str, bytes, dict)):
        dtype(str if isinstance(value, str) else object)  # which refuses it
    return [value[place] for place in range(len(value))]


def _natural_dtype(value: object) -> dtype:
    if isinstance(value, Elements):
        return value.dtype
    if isinstance(value, Tensor):
        return dtype_of(value)
    if isinstance(value, (int, float)):
        return FLOAT64 if isinstance(value, float) else BOOL if isinstance(value, bool) else INT64
    if isinstance(value, complex):
        return COMPLEX128
    if not isinstance(value, (list, tuple, range)):
        return _natural_dtype(_adopted(value))
    common = BOOL if len(value) else FLOAT64
    for item in value:
        if type(item) is not _PYTHON_TYPES.get(common):
            common = promote_types(common, _natural_dtype(item))
    return common


def _readable(tensor: Tensor) -> Tensor:
    """A framework may keep NumPy from some tensors, such as those that need a gradient."""
    if hasattr(Tensor, "_check_readable"):
        tensor._check_readable()
    return tensor


def _leaves(value: Any, target: dtype) -> Any:
    """Nested sequences as `_tensor.from_data` takes them."""
    if isinstance(value, (list, tuple, range)):
        exact = float if target.kind == "f" else bool
        return [item if type(item) is exact else _leaves(item, target) for item in value]
    if isinstance(value, Tensor):
        return _readable(value)
    if isinstance(value, Elements):
        value = value._held
    if isinstance(value, Tensor):
        return value
    if isinstance(value, complex) and target.kind == "c":
        return value
    if not isinstance(value, (int, float, complex, str)):
        return _leaves(_adopted(value), target)
    return _checked(value, target)


def tensor_of(value: Array, wanted: DType = None) -> Tensor:
    """The elements of anything like an array. They are shared if that is possible."""
    if isinstance(value, Elements):
        tensor = value.__sotto_tensor__()
        wanted = UINT64 if wanted is None and value._is_unsigned else wanted
    elif isinstance(value, Tensor):
        tensor = _readable(value).detach()
    elif not isinstance(value, (int, float, complex, list, tuple, range, str)):
        return tensor_of(_adopted(value), wanted)
    else:
        target = _natural_dtype(value) if wanted is None else dtype(wanted)
        return _tensor.from_data(_leaves(value, target), target._element)
    element = (dtype_of(tensor) if wanted is None else dtype(wanted))._element
    return tensor if tensor.dtype is element else _tensor.cast(tensor, element)


def is_weak(value: object) -> bool:
    """Python's own numbers adopt the width of what they meet."""
    return isinstance(value, (int, float, complex)) and not isinstance(value, generic)


def common_dtype(values: Any) -> dtype:
    strong = weak = BOOL
    for value in values:
        if is_weak(value):
            weak = promote_types(weak, _natural_dtype(value))
        else:
            strong = promote_types(strong, _natural_dtype(value))
    if weak is COMPLEX128 and strong.kind == "f":
        return promote_types(strong, COMPLEX64)
    return strong if RANKS[weak.kind] <= RANKS[strong.kind] else weak


def promoted(*values: Array) -> list[Tensor]:
    common = common_dtype(values)
    return [tensor_of(value, common) for value in values]


def _index(item: Any) -> Any:
    if isinstance(item, (integer, bool_)):
        return item.item()
    if isinstance(item, (float, str)):
        raise IndexError(f"a {type(item).__name__} is not a valid index")
    if isinstance(item, Tensor) and hasattr(Tensor, "_check_readable") and _tensor.count(item) == 1:
        return item if item.dtype.is_floating_point else int(item)  # by its `__index__`
    if not isinstance(item, (list, tuple, range, Elements)):
        return item
    if isinstance(item, Elements) and item._is_unsigned:
        return item._held
    places = tensor_of(item, None if isinstance(item, Elements) or item else INT64)
    if dtype_of(places).kind in "fc":
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    return places


def _subscript(tensor: Tensor, key: Any) -> tuple[Tensor, tuple[Any, ...]]:
    """What to index, and with what, to have NumPy's order of axes.

    Beside an index array, an integer counts as one too. If anything stands between two of them,
    their axes come first. One more, on a new first axis, makes a tensor do the same.
    """
    items = tuple([_index(item) for item in (key if isinstance(key, tuple) else (key,))])
    if len(items) > 2 and any([isinstance(item, Tensor) and item.ndim for item in items]):
        places = [at for at, item in enumerate(items) if isinstance(item, (int, Tensor))]
        if places[-1] - places[0] >= len(places):
            return tensor[None], (_tensor.fill(1, INT64._element, 0), *items)
    return tensor, items


def resolve_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise AxisError(f"axis {axis} is out of bounds for array of dimension {rank}")
    return range(rank)[axis]


def integers(given: Shape) -> list[int]:
    """A list of ints, from one of them or a sequence."""
    if isinstance(given, (Elements, Tensor)):
        given = given.tolist()
    items: Any = [given] if isinstance(given, (int, float)) else given
    return [index(each) for each in items]


def resolve_axes(axes: Shape, rank: int) -> list[int]:
    resolved = [resolve_axis(axis, rank) for axis in integers(axes)]
    if len(set(resolved)) < len(resolved):
        raise ValueError(f"repeated axis in {axes}")
    return resolved


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """The subscript that applies `index` to a resolved axis."""
    return (slice(None),) * axis + (index,)


def flat_unless_axis(a: Array, axis: int | None) -> tuple[Tensor, int]:
    """The tensor and resolved axis for a function where `axis=None` means all the elements."""
    tensor = tensor_of(a)
    if axis is None or tensor.ndim == 0:
        return _tensor.reshape(tensor, -1), resolve_axis(axis or 0, 1)
    return tensor, resolve_axis(axis, tensor.ndim)


@function
def result_type(*arrays_and_dtypes: Any) -> dtype:
    is_dtype = (str, type, dtype)
    return common_dtype(
        [ndarray(0, x) if isinstance(x, is_dtype) else x for x in arrays_and_dtypes]
    )


@function
def issubdtype(arg1: DType, arg2: DType) -> bool:
    def scalar_type(given: DType) -> type:
        return (
            given if isinstance(given, type) and issubclass(given, generic) else dtype(given).type
        )

    return issubclass(scalar_type(arg1), scalar_type(arg2))


@function
def isscalar(element: object) -> bool:
    return isinstance(element, (generic, int, float, complex, str, bytes, numbers.Number))


publish(bool_=bool_, short=short, intc=intc, half=half, single=single, double=float64)
publish(csingle=csingle, cdouble=complex128)
publish(int_=int64, intp=int64, long=int64, True_=scalar_of(True), False_=scalar_of(False))
