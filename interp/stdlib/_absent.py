"""Stand-ins for what a program names and Sotto does not have.

One may be imported, passed around, subclassed and put in annotations. Whatever would need the real
thing raises `make_error(name)`, so a stand-in never gives an answer that might be wrong.
"""

from __future__ import annotations

from abc import ABCMeta

from _sotto import untraced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, TypeAlias

    MakeError: TypeAlias = Callable[[str], BaseException]

_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor"
_OTHER_USES = """abs bool bytes call ceil complex contains delitem enter eq exit float floor format
    fspath ge getitem gt hash index int invert iter le len lt ne neg next pos repr reversed round
    setitem str trunc"""


def _labels(name: str) -> dict[str, Any]:
    module, _, leaf = name.rpartition(".")
    return {"__module__": module, "__name__": leaf, "__qualname__": leaf, "__doc__": None}


class AbsentClass(ABCMeta):
    """The type of a class that can have no instances, and of the classes derived from it."""

    __sotto_refuse__: Callable[[], NoReturn]
    __sotto_yields__ = True  # to the metaclass of another base

    def __call__(cls, /, *args: object, **kwargs: object) -> NoReturn:
        cls.__sotto_refuse__()

    def __subclasscheck__(cls, subclass: Any) -> bool:
        admits = vars(cls).get("__sotto_admits__")
        return super().__subclasscheck__(subclass) or (admits is not None and admits(subclass))

    def __getitem__(cls, given: object) -> Any:
        return cls.__sotto_refuse__() if isinstance(given, str) else cls  # an enum, or a generic

    def __getattr__(cls, name: str) -> NoReturn:
        if name == "__members__":
            cls.__sotto_refuse__()
        raise AttributeError(f"type object '{cls.__name__}' has no attribute '{name}'")

    __iter__ = __call__
    __sotto_dtype__ = property(__call__)


def absent_class(
    name: str,
    make_error: MakeError,
    bases: tuple[type, ...] = (),
    members: dict[str, object] | None = None,
    admits: Callable[[type], bool] | None = None,
) -> type:
    """`admits` says whether a class that does exist would derive from this one."""

    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise make_error(name)

    namespace = {**(members or {}), **_labels(name), "__new__": refuse}
    namespace.update(__sotto_refuse__=staticmethod(refuse), __sotto_admits__=admits)
    return AbsentClass(namespace.pop("__name__"), bases, namespace)


def absent_function(name: str, make_error: MakeError) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise make_error(name)

    for label, text in _labels(name).items():
        setattr(refuse, label, text)
    refuse.__signature__ = AbsentValue(name, make_error)  # type: ignore[attr-defined]
    return refuse


def _kept(owner: Any, key: str, make: Callable[[Any, str], object]) -> object:
    if key not in owner.__sotto_kept__:
        owner.__sotto_kept__[key] = make(owner, key)
    return owner.__sotto_kept__[key]


def _class_like(owner: Any, key: str) -> type:
    return absent_class(owner.__sotto_name__, owner.__sotto_error__)


class AbsentValue:
    """A constant. `isinstance` takes it for a `claimed`, if that is given."""

    __sotto_name__: str
    __sotto_error__: MakeError
    __sotto_claimed__: type | None

    def __init__(self, name: str, make_error: MakeError, claimed: type | None = None) -> None:
        vars(self).update(_labels(name), __sotto_name__=name, __sotto_error__=make_error)
        vars(self).update(__sotto_claimed__=claimed, __sotto_kept__={})

    def __sotto_refuse__(self, /, *args: object, **kwargs: object) -> NoReturn:
        raise self.__sotto_error__(self.__sotto_name__)

    def __sotto_hint__(self) -> Any:
        """A class that takes its place in annotations."""
        return untraced(_kept, self, "__class__", _class_like)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self.__sotto_claimed__ or type(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and not name.startswith("__sotto_"):
            raise AttributeError(f"'{self.__sotto_name__}' has no attribute '{name}'")
        self.__sotto_refuse__()

    def __deepcopy__(self, memo: object) -> AbsentValue:
        return self

    def __copy__(self) -> AbsentValue:
        return self

    __setattr__ = __or__ = __ror__ = __instancecheck__ = __subclasscheck__ = __sotto_refuse__


for _stem in _OPERATORS.split():
    setattr(AbsentValue, f"__r{_stem}__", AbsentValue.__sotto_refuse__)
for _stem in (*_OPERATORS.split(), *_OTHER_USES.split()):
    setattr(AbsentValue, f"__{_stem}__", AbsentValue.__sotto_refuse__)


class AbsentToken(AbsentValue):
    """A constant that is known to equal nothing but itself, so it may be a key."""

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


class AbsentHint(AbsentValue):
    """What may be a type, and so may be subscripted, or joined to others with `|`."""

    def __getitem__(self, given: object) -> AbsentHint:
        parts = given if isinstance(given, tuple) else (given,)
        if any(type(part) in (str, int, slice) for part in parts):
            self.__sotto_refuse__()
        return self

    def __or__(self, other: object) -> AbsentHint:  # type: ignore[override]
        return self[other]

    __ror__ = __or__  # type: ignore[assignment]

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (self.__sotto_hint__(),)


def _member(owner: Any, name: str) -> object:
    return Absent(f"{owner.__sotto_name__}.{name}", owner.__sotto_error__)


class Absent(AbsentHint):
    """Something of which only the name is known. It may have any member, and may be given more."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            self.__sotto_refuse__()
        if name.startswith("__") and name != "__version__":
            return super().__getattr__(name)
        return untraced(_kept, self, name, _member)

    def __subclasscheck__(self, subclass: type) -> bool:  # type: ignore[override]
        """A class that is not there has no instances. Another name might stand for `str`."""
        if not self.__name__[0].isupper() and subclass.__module__ == "builtins":
            self.__sotto_refuse__()
        return issubclass(subclass, self.__sotto_hint__())

    def __instancecheck__(self, instance: object) -> bool:  # type: ignore[override]
        return self.__subclasscheck__(type(instance))

    __setattr__ = object.__setattr__  # type: ignore[assignment]
    __sotto_probed__ = AbsentValue.__sotto_refuse__  # by `hasattr`, or `getattr` with a default


def absent(name: str, make_error: MakeError) -> Any:
    """Stands for a module that is not installed, and for whatever is named through it."""
    return Absent(name, make_error)
