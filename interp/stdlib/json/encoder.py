"""Writes JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_ESCAPES = {'"': '"', "\\": "\\", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def _escape(character: str, ensure_ascii: bool) -> str:
    code = ord(character)
    if character in _ESCAPES:
        return "\\" + _ESCAPES[character]
    if code >= 0x20 and (code < 0x7F or not ensure_ascii):
        return character
    if code <= 0xFFFF:
        return f"\\u{code:04x}"
    high, low = divmod(code - 0x10000, 0x400)
    return f"\\u{0xD800 + high:04x}\\u{0xDC00 + low:04x}"


def _quote(text: str, ensure_ascii: bool) -> str:
    if text.isascii() and text.isprintable():
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return '"' + "".join([_escape(character, ensure_ascii) for character in text]) + '"'


class JSONEncoder:
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable[[Any], Any] | None = None,
    ) -> None:
        self.skipkeys, self.ensure_ascii, self.allow_nan = skipkeys, ensure_ascii, allow_nan
        self.check_circular, self.sort_keys, self.indent = check_circular, sort_keys, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            vars(self)["default"] = default

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return "".join(self.iterencode(o))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Iterator[str]:
        yield self.__value(o, (), "\n")

    def __literal(self, value: Any) -> str | None:
        """The text of a number, a boolean or None."""
        if value is None or isinstance(value, bool):
            return "null" if value is None else "true" if value else "false"
        if isinstance(value, int):
            return int.__repr__(value)
        if not isinstance(value, float):
            return None
        text = float.__repr__(value)
        if text in _NOT_FINITE and not self.allow_nan:
            raise ValueError("Out of range float values are not JSON compliant")
        return _NOT_FINITE.get(text, text)

    def __value(self, value: Any, enclosing: tuple[Any, ...], newline: str) -> str:
        """`newline` starts a line at the indentation of this value."""
        if isinstance(value, str):
            return _quote(value, self.ensure_ascii)
        if literal := self.__literal(value):
            return literal
        if self.check_circular:
            if any([value is outer for outer in enclosing]):
                raise ValueError("Circular reference detected")
            enclosing = (*enclosing, value)
        inner = newline + (" " * self.indent if isinstance(self.indent, int) else self.indent or "")
        if isinstance(value, dict):
            brackets, parts = "{}", self.__members(value, enclosing, inner)
        elif isinstance(value, (list, tuple)):
            brackets, parts = "[]", [self.__value(item, enclosing, inner) for item in value]
        else:
            return self.__value(self.default(value), enclosing, newline)
        if self.indent is None or not parts:
            inner = newline = ""
        return (
            brackets[0] + inner + (self.item_separator + inner).join(parts) + newline + brackets[1]
        )

    def __members(
        self, table: dict[Any, Any], enclosing: tuple[Any, ...], newline: str
    ) -> list[str]:
        members = []
        for key, value in sorted(table.items()) if self.sort_keys else table.items():
            name = key if isinstance(key, str) else self.__literal(key)
            if name is not None:
                text = self.__value(value, enclosing, newline)
                members.append(_quote(name, self.ensure_ascii) + self.key_separator + text)
            elif not self.skipkeys:
                raise TypeError(
                    f"keys must be str, int, float, bool or None, not {type(key).__name__}"
                )
        return members
