"""Tells a keyword that Sotto's function lacks from one that the real function lacks too."""

from __future__ import annotations

import _sotto

from _names import load, table
from _names.members import lineage, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_TAKES_ANY = 8  # the flag of code with `**kwargs`


def _class_of_call(function: Any, args: tuple[Any, ...]) -> type:
    return type(None) if not args else args[0] if function.__name__ == "__new__" else type(args[0])


def _own(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _real(function: Any, cls: type) -> tuple[str, list[str]] | None:
    """The real function's name and keywords. Sotto may have one where there are two."""
    name = function.__name__
    places = [place_of(function.__module__, name)] if "." not in function.__qualname__ else []
    if any(vars(base).get(name) is function for base in cls.__mro__) or name == "__new__":
        spellings = ("__init__", "__new__") if name in ("__init__", "__new__") else (name,)
        found = [table.find(heading, each) for heading in lineage(cls) for each in spellings]
        places.append(next(filter(None, found), None))
    known = [place[1:] for place in places if place and place[0] == "function"]
    if not known:
        return None
    rows = [table.row(heading, f"def {name}") or ("**",) for heading, name in known]
    title = table.title_of(*known[0]).removesuffix(".__init__").removesuffix(".__new__")
    return title, [word for words in rows for word in words]


def _unexpected(title: str, keyword: str, taken: list[str]) -> TypeError:
    message = f"{title}() got an unexpected keyword argument '{keyword}'"
    return TypeError(message + table.hint(keyword, taken))


def refuse(function: Any, error: TypeError, /, *args: Any, **given: Any) -> NoReturn:
    """Raises what is due for a call that failed with `error` before the function began."""
    extra = [keyword for keyword in given if keyword not in _own(function)]
    is_about_keyword = extra and " keyword argument" in str(error)
    real = _real(function, _class_of_call(function, args)) if is_about_keyword else None
    if real is None:
        raise error
    title, taken = real
    for keyword in extra:
        if keyword not in taken and "**" not in taken:
            raise _unexpected(title, keyword, taken)
    raise _sotto.unsupported(f"the `{extra[0]}` option of {title}")


def lacking(callee: Any, keyword: str) -> str | None:
    """What a call with this keyword would report as unsupported, if anything."""
    cls = callee if isinstance(callee, type) else type(None)
    function = callee.__init__ if cls is callee else callee
    if type(function) is not _sotto.FunctionType or function.__code__.co_flags & _TAKES_ANY:
        return None
    if keyword in _own(function):
        return None
    if hasattr(function, "__fallback__") and keyword in load("paddle._aliases").BORROWED:
        return None
    title, taken = _real(function, cls) or ("", [])
    return f"the `{keyword}` option of {title}" if keyword in taken else None


def check_spellings(
    function: Any, args: tuple[Any, ...], options: list[str], synonyms: list[str]
) -> None:
    """Refuses those of PyTorch's keywords that Paddle has not borrowed for this function."""
    title, taken = _real(function, _class_of_call(function, args)) or ("", ["**"])
    for keyword in options if "?" in taken else options + synonyms:
        if keyword not in taken and "**" not in taken:
            raise _unexpected(title, keyword, taken)
