"""What the syntax of patterns shares with that of replacements, and the reader of the latter."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

CONTROLS = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))
DIGITS = "0123456789"
OCTAL = "01234567"


class error(Exception):
    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            newline = "\n" if isinstance(pattern, str) else b"\n"
            lines = pattern[:pos].split(newline)
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg += f" at position {pos}"
            msg += f" (line {self.lineno}, column {self.colno})" if newline in pattern else ""
        super().__init__(msg)


class Reader:
    """Reads bytes as the characters of the same numbers."""

    def __init__(self, given: str | bytes) -> None:
        self.given, self.is_bytes, self.at = given, not isinstance(given, str), 0
        self.source = given[:] if isinstance(given, str) else given.decode("latin-1")

    def look_ahead(self) -> None:
        """Python finds a last, lone backslash as soon as it has taken what comes before."""
        last = len(self.source) - 1
        if self.at >= last and (last - len(self.source.rstrip("\\"))) % 2 == 0:
            raise error("bad escape (end of pattern)", self.given, last)

    def fail(self, message: str, at: int | None) -> NoReturn:
        self.look_ahead()
        raise error(message, self.given, at)

    def peek(self) -> str:
        return self.source[self.at : self.at + 1]

    def accept(self, text: str) -> bool:
        if not self.source.startswith(text, self.at):
            return False
        self.at += len(text)
        return True

    def take(self, characters: str, most: int = -1) -> str:
        source, start = self.source, self.at
        while self.at - start != most and self.at < len(source) and source[self.at] in characters:
            self.at += 1
        return source[start : self.at]

    def take_escaped(self) -> str:
        """The character after a backslash."""
        letter = self.peek() or self.fail("bad escape (end of pattern)", self.at - 1)
        self.at += 1
        return letter

    def take_until(self, closer: str) -> str | None:
        """Passes the next `closer` that is not escaped. It is None if the source ends first."""
        start = self.at
        while symbol := self.peek():
            self.at += 1
            if symbol == closer:
                return self.source[start : self.at - 1]
            if symbol == "\\":
                self.take_escaped()
        return None

    def take_name(self, closer: str, what: str = "group name") -> str:
        start, name = self.at, self.take_until(closer)
        if name is None and start < self.at:
            self.fail(f"missing {closer}, unterminated name", start)
        return name or self.fail(f"missing {what}", start)

    def bad_name(self, name: str) -> NoReturn:
        self.fail(f"bad character in group name {name!r}", self.at - len(name) - 1)

    def number_named(self, name: str) -> int:
        try:
            number = int(name)
        except ValueError:
            number = -1
        return number if number >= 0 else self.bad_name(name)

    def group_number(self) -> int:
        """Takes the digits after a backslash, unless they are an octal escape; then returns 0."""
        digits = self.source[self.at : self.at + 3]
        if digits[:1] == "0" or (len(digits) == 3 and not digits.strip(OCTAL)):
            return 0
        return int(self.take(DIGITS, 2) or 0)

    def plain_escape(self) -> str:
        """What follows a backslash, if it means the same in a pattern and in a replacement."""
        start = self.at - 1
        if digits := self.take(OCTAL, 3):
            if int(digits, 8) > 255:
                self.fail(f"octal escape value \\{digits} outside of range 0-0o377", start)
            return chr(int(digits, 8))
        letter = self.take_escaped()
        if letter.isascii() and letter.isalnum() and letter not in CONTROLS:
            self.fail(f"bad escape \\{letter}", start)
        return CONTROLS.get(letter, letter)


def _template_escape(reader: Reader, pattern: Any) -> str | int:
    start, letter = reader.at, reader.peek()
    if reader.accept("g"):
        if not reader.accept("<"):
            reader.fail("missing <", reader.at)
        start, name = reader.at, reader.take_name(">")
        if name.isidentifier() and name not in pattern.groupindex:
            reader.look_ahead()
            raise IndexError(f"unknown group name {name!r}")
        number = pattern.groupindex.get(name) or reader.number_named(name)
    elif letter not in ("", "\\") and not (letter.isascii() and letter.isalnum()):
        return "\\"
    elif not (number := reader.group_number()):
        return reader.plain_escape()
    if number > pattern.groups:
        reader.fail(f"invalid group reference {number}", start)
    return number


def read_template(pattern: Any, template: str | bytes) -> tuple[Any, ...]:
    """A replacement as texts and group numbers."""
    reader = Reader(template)
    parts: list[Any] = []
    while symbol := reader.peek():
        reader.at += 1
        part: Any = _template_escape(reader, pattern) if symbol == "\\" else symbol
        if isinstance(part, str):
            part = part.encode("latin-1") if reader.is_bytes else part
            if parts and not isinstance(parts[-1], int):
                part = parts.pop() + part
        parts.append(part)
    return tuple(parts)
