"""Tells a keyword that Sotto's function lacks from one that the real function lacks too."""

from __future__ import annotations

import _sotto
from _frameworks import traits_of

from _names import table
from _names.members import lineage, place_of
from _names.table import settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_TAKES_MORE, _TAKES_ANY = 4, 8  # the flags of code with `*args` and with `**kwargs`


def _class_of_call(function: Any, args: tuple[Any, ...]) -> type:
    return type(None) if not args else args[0] if function.__name__ == "__new__" else type(args[0])


def _own(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


@settled
def _real(function: Any, cls: type) -> tuple[str, tuple[str, ...]] | None:
    """The real function's name and keywords. Sotto may have one where there are two."""
    name = function.__name__
    places = [place_of(function.__module__, name)] if "." not in function.__qualname__ else []
    spellings = [key for base in cls.__mro__ for key, it in vars(base).items() if it is function]
    if name == "__new__" or "__init__" in spellings:
        spellings = ["__init__", "__new__"]
    if spellings:
        found = [table.find(heading, each) for heading in lineage(cls) for each in spellings]
        places.append(next(filter(None, found), None))
    known = [place[1:] for place in places if place and place[0] == "function"]
    if not known:
        return None
    rows = [table.row(heading, f"def {name}") or ("**",) for heading, name in known]
    title = table.title_of(*known[0]).removesuffix(".__init__").removesuffix(".__new__")
    return title, tuple([word for words in rows for word in words])


def _check_taken(title: str, taken: tuple[str, ...], given: list[str]) -> None:
    for keyword in given:
        if keyword not in taken and "**" not in taken:
            message = f"{title}() got an unexpected keyword argument '{keyword}'"
            raise TypeError(message + table.hint(keyword, taken))


def refuse(function: Any, error: TypeError, /, *args: Any, **given: Any) -> NoReturn:
    """Raises what is due for a call that failed with `error` before the function began."""
    extra = [keyword for keyword in given if keyword not in _own(function)]
    is_about_keyword = extra and " keyword argument" in str(error)
    real = _real(function, _class_of_call(function, args)) if is_about_keyword else None
    if real is None:
        raise error
    title, taken = real
    _check_taken(title, taken, extra)
    raise _sotto.unsupported(f"the `{extra[0]}` option of {title}")


def _later_names(function: Any, args: tuple[Any, ...]) -> list[str]:
    """The real function's names for what may follow the arguments that Sotto's takes by place."""
    code = function.__code__
    if not 0 < code.co_argcount < len(args) or code.co_flags & _TAKES_MORE:
        return []
    if _aliases(function):  # Its parameters are the real ones, and the rest are keyword-only there.
        return []
    last = code.co_varnames[code.co_argcount - 1]
    _, taken = _real(function, _class_of_call(function, args)) or ("", ())
    names = [word if word.isidentifier() else "" for word in taken] + [""]
    start = names.index(last) + 1 if last in names else 0 if last == "self" else len(taken)
    return names[start : names.index("", start)][: len(args) - code.co_argcount]


def fall_back(function: Any, error: TypeError, /, *args: Any, **given: Any) -> Any:
    """Takes over a call of a function that has no `__fallback__` of its own."""
    count = function.__code__.co_argcount
    if (names := _later_names(function, args)) and len(names) == len(args) - count:
        return function(*args[:count], **dict(zip(names, args[count:], strict=True)), **given)
    extra = [keyword for keyword in given if keyword not in _own(function)]
    if "out" in extra and given["out"] is None and not _aliases(function):
        if "out" in (_real(function, _class_of_call(function, args)) or ("", ()))[1]:
            return function(*args, **{name: it for name, it in given.items() if name != "out"})
    if extra and " keyword argument" in str(error) and _aliases(function):
        _, taken = _real(function, _class_of_call(function, args)) or ("", ())
        if all([keyword in taken for keyword in extra]):
            return _aliases(function).call(function, error, args, given)
    refuse(function, error, *args, **given)


def _aliases(function: Any) -> Any:
    traits = traits_of(function.__module__)
    return traits and traits.aliases()


def check_constructor(constructor: Any, cls: type, given: list[str]) -> None:
    """For one that takes any keyword, and keeps it for later."""
    _check_taken(*_real(constructor, cls) or ("", ("**",)), given)


def lacking(callee: Any, keyword: str) -> str | None:
    """What a call with this keyword would report as unsupported, if anything."""
    cls: Any = callee if isinstance(callee, type) else type(None)
    function = cls.__init__ if cls is callee else callee
    if type(function) is not _sotto.FunctionType or function.__code__.co_flags & _TAKES_ANY:
        return None
    if keyword in _own(function):
        return None
    if _aliases(function) and _aliases(function).is_understood(keyword, _own(function)):
        return None
    title, taken = _real(function, cls) or ("", ())
    return f"the `{keyword}` option of {title}" if keyword in taken else None


def check_spellings(
    function: Any, args: tuple[Any, ...], options: list[str], synonyms: list[str]
) -> None:
    """Refuses the spellings that the real framework does not take for this function."""
    title, taken = _real(function, _class_of_call(function, args)) or ("", ("**",))
    _check_taken(title, taken, options if "?" in taken else options + synonyms)
