"""Reads JSON. Each reader takes the text and a position, and returns a value and where it ends."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Hook = Callable[[Any], Any] | None

_SPACE = " \t\n\r"
_DIGITS = "0123456789"
_ESCAPES = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))
_CONSTANTS = {word: float(word) for word in ("NaN", "Infinity", "-Infinity")}
_WORDS = {"null": None, "true": True, "false": False}


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        before = doc[:pos].split("\n")
        self.lineno, self.colno = len(before), len(before[-1]) + 1
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


def _skip(text: str, at: int, characters: str = _SPACE) -> int:
    while at < len(text) and text[at] in characters:
        at += 1
    return at


def _code_unit(text: str, at: int) -> int:
    """Reads the digits of the `\\u` escape that starts at `at`."""
    digits = text[at + 2 : at + 6]
    if _skip(digits, 0, "0123456789abcdefABCDEF") != 4:
        raise JSONDecodeError("Invalid \\uXXXX escape", text, at + 1)
    return int(digits, 16)


def _escape(text: str, at: int) -> tuple[str, int]:
    letter = text[at + 1]
    if letter in _ESCAPES:
        return _ESCAPES[letter], at + 2
    if letter != "u":
        raise JSONDecodeError("Invalid \\escape", text, at)
    code = _code_unit(text, at)
    if 0xD800 <= code < 0xDC00 and text[at + 6 : at + 8] == "\\u":
        low = _code_unit(text, at + 6) - 0xDC00
        if 0 <= low < 0x400:
            return chr(0x10000 + (code - 0xD800) * 0x400 + low), at + 12
    return chr(code), at + 6


def _number_end(text: str, at: int) -> tuple[int, int]:
    """Where the whole part of a number ends, and where its fraction and exponent do."""
    first = at + (text[at : at + 1] == "-")
    end = whole = first + 1 if text[first : first + 1] == "0" else _skip(text, first, _DIGITS)
    if whole == first:
        return at, at
    if text[end : end + 1] == "." and (after := _skip(text, end + 1, _DIGITS)) > end + 1:
        end = after
    if text[end : end + 1] in ("e", "E"):
        digits = end + 1 + (text[end + 1 : end + 2] in ("+", "-"))
        if (after := _skip(text, digits, _DIGITS)) > digits:
            end = after
    return whole, end


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Hook = None,
        parse_float: Hook = None,
        parse_int: Hook = None,
        parse_constant: Hook = None,
        strict: bool = True,
        object_pairs_hook: Hook = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant, self.strict = parse_constant or _CONSTANTS.__getitem__, strict

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, _skip(s, 0))
        if (end := _skip(s, end)) < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        return self.__value(s, idx)

    def __value(self, text: str, at: int) -> tuple[Any, int]:
        first = text[at : at + 1]
        if first == '"':
            return self.__string(text, at)
        if first == "[":
            return self.__items(text, at, "]", self.__value)
        if first == "{":
            pairs, end = self.__items(text, at, "}", self.__member)
            if self.object_pairs_hook:
                return self.object_pairs_hook(pairs), end
            return self.object_hook(dict(pairs)) if self.object_hook else dict(pairs), end
        whole, end = _number_end(text, at)
        if end > at:
            return (self.parse_int if end == whole else self.parse_float)(text[at:end]), end
        for word in (*_WORDS, *_CONSTANTS):
            if text[at : at + len(word)] == word:
                return _WORDS[word] if word in _WORDS else self.parse_constant(word), at + len(word)
        raise JSONDecodeError("Expecting value", text, at)

    def __items(
        self, text: str, at: int, closer: str, read: Callable[[str, int], tuple[Any, int]]
    ) -> tuple[list[Any], int]:
        items: list[Any] = []
        at = _skip(text, at + 1)
        while text[at : at + 1] != closer:
            if items:
                if text[at : at + 1] != ",":
                    raise JSONDecodeError("Expecting ',' delimiter", text, at)
                at = _skip(text, at + 1)
            item, at = read(text, at)
            items.append(item)
            at = _skip(text, at)
        return items, at + 1

    def __member(self, text: str, at: int) -> tuple[tuple[str, Any], int]:
        if text[at : at + 1] != '"':
            raise JSONDecodeError("Expecting property name enclosed in double quotes", text, at)
        name, at = self.__string(text, at)
        at = _skip(text, at)
        if text[at : at + 1] != ":":
            raise JSONDecodeError("Expecting ':' delimiter", text, at)
        value, at = self.__value(text, _skip(text, at + 1))
        return (name, value), at

    def __string(self, text: str, start: int) -> tuple[str, int]:
        at = start + 1
        end = text.find('"', at)
        plain = text[at:end]
        if end >= 0 and "\\" not in plain and plain.isprintable():
            return plain, end + 1
        characters: list[str] = []
        while at < len(text):
            character = text[at]
            if character == '"':
                return "".join(characters), at + 1
            if character < " " and self.strict:
                raise JSONDecodeError("Invalid control character at", text, at)
            if character == "\\" and at + 1 < len(text):
                character, at = _escape(text, at)
            else:
                at += 1
            characters.append(character)
        raise JSONDecodeError("Unterminated string starting at", text, start)
