"""`uint64`, as far as sums of `uint8` need it. No tensor has that dtype.

Such an array holds an `int64` tensor with no negative element, and a result that would have one is
refused. So is every function but those listed here, which run on the signed twin. They learn that
when this module is loaded, so that no other program pays for it.
"""

from __future__ import annotations

import _sotto

from numpy._api import Any, Array, Callable, _namespace
from numpy._array import Elements, generic, int64, ndarray, result_type, uint64
from numpy._creation import array
from numpy._dtypes import INT64, UINT64, dtype, spellings
from numpy._errors import occurs

# The results of the first are `uint64`, if all their operands are. Those of the second do not care.
_KEEPING = """array asarray concatenate copy cumprod cumsum expand_dims flatten flip max
    min prod ravel reshape sort squeeze stack sum transpose __getitem__"""
_LEAVING = """all allclose any argmax argmin argsort argwhere array_equal astype count_nonzero
    flatnonzero mean median ndim nonzero shape size std tobytes var __str__"""


class _Array(ndarray):
    __slots__ = ()
    _is_unsigned = True
    dtype = UINT64
    T = property(lambda self: unsigned(signed(self).T))

    def __setitem__(self, key: Any, value: Array) -> None:
        signed(self)[key] = signed(unsigned(array(signed(value), INT64)))

    def __repr__(self) -> str:
        return (
            f"{repr(signed(self)).removesuffix(', dtype=int64)').removesuffix(')')}, dtype=uint64)"
        )


_Array.__name__ = _Array.__qualname__ = "ndarray"


def _twin(value: Array, cls: type) -> Array:
    twin: Any = object.__new__(cls)
    twin._held = value._held
    if isinstance(value, ndarray):
        twin._is_read_only, twin._guardian = value._is_read_only, value._guardian
    return twin


def unsigned(value: Array) -> Array:
    """For an array or scalar of `int64`."""
    if value._held < 0 if type(value._held) is int else occurs(value._held < 0):
        raise _sotto.unsupported("a numpy.uint64 that wraps around, or is beyond int64")
    return _twin(value, uint64 if isinstance(value, generic) else _Array)


def signed(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return type(value)([signed(item) for item in value])
    if isinstance(value, Elements) and value._is_unsigned:
        return _twin(value, int64 if isinstance(value, generic) else ndarray)
    return value


def _has_unsigned(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return any([_has_unsigned(item) for item in value if not isinstance(item, (int, float))])
    return isinstance(value, Elements) and value._is_unsigned


def _names_a_dtype(argument: Any) -> bool:
    is_spelling = isinstance(argument, (type, str)) and argument in spellings
    return is_spelling or isinstance(argument, dtype)


def _taught(definition: Callable[..., Any], keeps: bool) -> Callable[..., Any]:
    def call(*args: Any, **options: Any) -> Any:
        if not (args and _has_unsigned(args[0])):
            return definition(*args, **options)
        if not keeps or any([_names_a_dtype(each) for each in [*args[1:], *options.values()]]):
            return definition(signed(args[0]), *args[1:], **options)
        if result_type(args[0]) is not UINT64:
            return definition(*args, **options)
        result = definition(signed(args[0]), *args[1:], **options)
        return unsigned(result) if result is not None and result.dtype is INT64 else result

    call.__name__ = call.__qualname__ = definition.__name__
    call.__module__ = definition.__module__
    return call


for _name in (*_KEEPING.split(), *_LEAVING.split()):
    _keeps = _name in _KEEPING.split()
    if callable(_namespace.get(_name)):
        _aliases = [name for name, value in _namespace.items() if value is _namespace[_name]]
        _namespace.update(dict.fromkeys(_aliases, _taught(_namespace[_name], _keeps)))
    for _class, _signed in ((_Array, ndarray), (uint64, int64)):
        if callable(getattr(_signed, _name, None)):
            setattr(_class, _name, _taught(getattr(_signed, _name), _keeps))
