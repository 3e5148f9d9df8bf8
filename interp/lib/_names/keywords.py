"""Tells a keyword that Sotto's function lacks from one that the real function lacks too."""

from __future__ import annotations

import _sotto

from _names import table
from _names.members import lineage, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def _real(function: Any, args: tuple[Any, ...]) -> tuple[str, list[str]] | None:
    """The real function's name and keywords. Sotto may have one where there are two."""
    name = function.__name__
    places = [place_of(function.__module__, name)] if "." not in function.__qualname__ else []
    cls = type(None) if not args else args[0] if name == "__new__" else type(args[0])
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
    code = function.__code__
    own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    extra = [keyword for keyword in given if keyword not in own]
    real = _real(function, args) if extra and " keyword argument" in str(error) else None
    if real is None:
        raise error
    title, taken = real
    for keyword in extra:
        if keyword not in taken and "**" not in taken:
            raise _unexpected(title, keyword, taken)
    raise _sotto.unsupported(f"the `{extra[0]}` option of {title}")


def check_spellings(
    function: Any, args: tuple[Any, ...], options: list[str], synonyms: list[str]
) -> None:
    """Refuses those of PyTorch's keywords that Paddle has not borrowed for this function."""
    title, taken = _real(function, args) or ("", ["**"])
    for keyword in options if "?" in taken else options + synonyms:
        if keyword not in taken and "**" not in taken:
            raise _unexpected(title, keyword, taken)
