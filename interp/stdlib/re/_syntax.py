"""Compiles a pattern, by recursive descent, into a program for `_machine`."""

from __future__ import annotations

import _sotto

from ._machine import AGAIN, ATOMIC, CHECK, CLOSE, FORK, JUMP, LOOK, MANY, NOTE, ONE, SAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from ._machine import Program

    Test = Callable[[str], bool]
    # A program, and how many characters it takes if that is always the same.
    Piece = tuple[Program, int | None]

IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII = 2, 8, 16, 32, 64, 256

_FLAGS = {"i": IGNORECASE, "m": MULTILINE, "s": DOTALL, "u": UNICODE, "x": VERBOSE, "a": ASCII}
_CONTROLS = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))
_HEX_LENGTHS = {"x": 2, "u": 4, "U": 8}
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_CATEGORIES: dict[str, Test] = {
    "d": str.isdecimal,
    "s": str.isspace,
    "w": lambda character: character.isalnum() or character == "_",
}
_DIGITS = "0123456789"
_OCTAL = "01234567"
# A counted repetition is written out, so this bounds the counts.
_PROGRAM_LIMIT = 1_000_000


class error(Exception):
    def __init__(self, msg: str, pattern: str | None = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        super().__init__(msg if pos is None else f"{msg} at position {pos}")


def _at_start(text: str, at: int) -> bool:
    return at == 0


def _at_line_start(text: str, at: int) -> bool:
    return at == 0 or text[at - 1] == "\n"


def _at_end(text: str, at: int) -> bool:
    return text[at : at + 2] in ("", "\n")


def _at_line_end(text: str, at: int) -> bool:
    return text[at : at + 1] in ("", "\n")


def _fork(skip: int, lazy: bool) -> tuple[int, int, int]:
    return (FORK, skip, 1) if lazy else (FORK, 1, skip)


class Parser:
    def __init__(self, source: str, flags: int) -> None:
        self.source, self.flags = source, flags
        self.at = self.groups = self.registers = 0
        self.names: dict[str, int] = {}
        # The widths of the groups that have been closed.
        self.widths: dict[int, int | None] = {}

    def fail(self, message: str, at: int | None) -> NoReturn:
        raise error(message, self.source, at)

    def peek(self) -> str:
        return self.source[self.at : self.at + 1]

    def accept(self, text: str) -> bool:
        found = self.source[self.at : self.at + len(text)] == text
        self.at += len(text) * found
        return found

    def take(self, characters: str, most: int = 20) -> str:
        start = self.at
        while self.at - start < most and self.peek() and self.peek() in characters:
            self.at += 1
        return self.source[start : self.at]

    def take_until(self, closer: str) -> str:
        start, end = self.at, self.source.find(closer, self.at)
        if end < 0:
            self.fail(f"missing {closer}, unterminated name", start)
        self.at = end + 1
        return self.source[start:end]

    def register(self) -> int:
        """A new index into the marks. It counts from the end, as the groups are not all known."""
        self.registers += 1
        return -1 - self.registers

    def program(self) -> Program:
        program, _ = self.alternatives()
        if self.peek():
            self.fail("unbalanced parenthesis", self.at)
        return program

    def alternatives(self) -> Piece:
        branches = [self.sequence()]
        while self.accept("|"):
            branches.append(self.sequence())
        program, width = branches.pop()
        for first, first_width in reversed(branches):
            program = [_fork(len(first) + 2, False), *first, (JUMP, len(program) + 1, 0), *program]
            width = width if width == first_width else None
        return program, width

    def skip_layout(self) -> None:
        while self.flags & VERBOSE and (self.peek().isspace() or self.peek() == "#"):
            end = self.source.find("\n", self.at) if self.peek() == "#" else self.at
            self.at = end + 1 if end >= 0 else len(self.source)

    def sequence(self) -> Piece:
        program: Program = []
        total: int | None = 0
        self.skip_layout()
        while self.peek() not in ("", "|", ")"):
            start = self.at
            if self.bounds():
                self.fail("nothing to repeat", start)
            part, width = self.repetition(self.atom())
            program += part
            total = None if total is None or width is None else total + width
            self.skip_layout()
        return program, total

    def bounds(self) -> tuple[int, int | None] | None:
        start = self.at
        if symbol := self.take("*+?", 1):
            return _QUANTIFIERS[symbol]
        if self.accept("{") and self.peek() != "}":
            least = self.take(_DIGITS)
            most = self.take(_DIGITS) if self.accept(",") else least
            if self.accept("}"):
                if most and int(most) < int(least or 0):
                    self.fail("min repeat greater than max repeat", start + 1)
                return int(least or 0), int(most) if most else None
        self.at = start
        return None

    def repetition(self, piece: Piece) -> Piece:
        self.skip_layout()
        bounds = self.bounds()
        if bounds is None:
            return piece
        (body, width), (least, most) = piece, bounds
        manner, start = self.take("?+", 1), self.at
        if self.bounds():
            self.fail("multiple repeat", start)
        if len(body) == 1 and body[0][0] == ONE and manner != "?":
            program: Program = [(MANY, body[0][1], bounds)]
        else:
            program = self.write_out(body, least, most, manner == "?")
        total = width * least if width is not None and (least == most or not width) else None
        return [(ATOMIC, program, 0)] if manner == "+" else program, total

    def write_out(self, body: Program, least: int, most: int | None, lazy: bool) -> Program:
        if (len(body) + 1) * (most or least) > _PROGRAM_LIMIT:
            raise _sotto.unsupported("a regular expression with so large a repeat count")
        program = body * least
        if most is None:
            # A turn that takes nothing ends the loop.
            start, size = self.register(), len(body)
            loop = [_fork(size + 3, lazy), (NOTE, start, 0), *body, (AGAIN, start, -size - 2)]
            return program + loop
        for left in range(most - least, 0, -1):
            program += [_fork(left * (len(body) + 1), lazy), *body]
        return program

    def one_of(self, test: Test, negated: bool = False) -> Piece:
        def in_either_case(c: str) -> bool:
            return test(c) or (
                (c.isascii() or not ascii_only) and (test(c.lower()) or test(c.upper()))
            )

        ascii_only = self.flags & ASCII
        chosen = in_either_case if self.flags & IGNORECASE else test
        return [(ONE, (lambda c: not chosen(c)) if negated else chosen, 0)], 1

    def atom(self) -> Piece:
        symbol = self.peek()
        self.at += 1
        by_line = self.flags & MULTILINE
        if symbol == "(":
            return self.group()
        if symbol == "[":
            return self.character_set()
        if symbol == "\\":
            return self.escape()
        if symbol == "^":
            return [(CHECK, _at_line_start if by_line else _at_start, 0)], 0
        if symbol == "$":
            return [(CHECK, _at_line_end if by_line else _at_end, 0)], 0
        if symbol == ".":
            return [(ONE, bool if self.flags & DOTALL else "\n".__ne__, 0)], 1
        return self.one_of(symbol.__eq__)

    def category(self, letter: str) -> Test:
        test, wanted, unicode = (
            _CATEGORIES[letter.lower()],
            letter.islower(),
            not self.flags & ASCII,
        )
        return lambda c: (test(c) and (unicode or c.isascii())) == wanted

    def escape(self) -> Piece:
        """What follows a backslash outside brackets."""
        start = self.at
        if letter := self.take("dDsSwW", 1):
            return [(ONE, self.category(letter), 0)], 1
        if letter := self.take("AZ", 1):
            return [(CHECK, _at_start if letter == "A" else lambda s, at: at == len(s), 0)], 0
        if letter := self.take("bB", 1):
            word, wanted = self.category("w"), letter == "b"

            def at_boundary(text: str, at: int) -> bool:
                return bool(text) and (word(text[at - 1 : at]) != word(text[at : at + 1])) == wanted

            return [(CHECK, at_boundary, 0)], 0
        if number := self.group_number():
            return self.reference(number, start)
        return self.one_of(self.escaped_character().__eq__)

    def group_number(self) -> int:
        """Takes the digits after a backslash, unless they are an octal escape; then returns 0."""
        digits = self.source[self.at : self.at + 3]
        if self.peek() == "0" or (len(digits) == 3 and not digits.strip(_OCTAL)):
            return 0
        return int(self.take(_DIGITS, 2) or 0)

    def reference(self, number: int, start: int) -> Piece:
        if number not in self.widths:
            self.fail(f"invalid group reference {number}", start)
        return [(SAME, number, str.lower if self.flags & IGNORECASE else str)], self.widths[number]

    def escaped_character(self) -> str:
        start = self.at - 1
        if digits := self.take(_OCTAL, 3):
            return chr(int(digits, 8))
        letter = self.peek() or self.fail("bad escape (end of pattern)", start)
        self.at += 1
        if letter in _HEX_LENGTHS:
            digits = self.take("0123456789abcdefABCDEF", _HEX_LENGTHS[letter])
            if len(digits) < _HEX_LENGTHS[letter]:
                self.fail(f"incomplete escape \\{letter}{digits}", start)
            return chr(int(digits, 16))
        if letter == "N":
            raise _sotto.unsupported("named characters in a regular expression")
        if letter.isascii() and letter.isalnum() and letter not in _CONTROLS:
            self.fail(f"bad escape \\{letter}", start)
        return _CONTROLS.get(letter, letter)

    def set_member(self, opening: int) -> str | Test:
        symbol = self.peek() or self.fail("unterminated character set", opening)
        self.at += 1
        if symbol != "\\":
            return symbol
        letter = self.take("dDsSwW", 1)
        return self.category(letter) if letter else self.escaped_character()

    def character_set(self) -> Piece:
        opening, negated = self.at - 1, self.accept("^")
        ranges: list[tuple[str, str]] = []
        categories: list[Test] = []
        while not ((ranges or categories) and self.accept("]")):
            start = self.at
            low = high = self.set_member(opening)
            if self.source[self.at : self.at + 2] != "-]" and self.accept("-"):
                high = self.set_member(opening)
            if isinstance(low, str) and isinstance(high, str) and low <= high:
                ranges.append((low, high))
            elif callable(low) and low is high:
                categories.append(low)
            else:
                self.fail(f"bad character range {self.source[start : self.at]}", start)

        def contains(character: str) -> bool:
            for low, high in ranges:
                if low <= character <= high:
                    return len(character) == 1
            return any([test(character) for test in categories])

        return self.one_of(contains, negated)

    def group_body(self, opening: int) -> Piece:
        piece = self.alternatives()
        if not self.accept(")"):
            self.fail("missing ), unterminated subpattern", opening)
        return piece

    def group(self) -> Piece:
        opening = self.at - 1
        if not self.accept("?"):
            return self.capture(opening)
        if self.accept("P<"):
            name = self.take_until(">")
            if name in self.names or not name.isidentifier():
                self.fail(f"bad or repeated group name {name!r}", opening + 4)
            self.names[name] = self.groups + 1
            return self.capture(opening)
        if self.accept("P="):
            name = self.take_until(")")
            if name not in self.names:
                self.fail(f"unknown group name {name!r}", opening + 4)
            return self.reference(self.names[name], opening + 4)
        if self.accept("#"):
            self.take_until(")")
            return [], 0
        if self.accept(">"):
            body, width = self.group_body(opening)
            return [(ATOMIC, body, 0)], width
        for sign in ("=", "!", "<=", "<!"):
            if self.accept(sign):
                body, width = self.group_body(opening)
                behind = width if sign[0] == "<" else 0
                if behind is None:
                    self.fail("look-behind requires fixed-width pattern", None)
                return [(LOOK, body, (behind, sign[-1] == "="))], 0
        if self.peek() == "(":
            raise _sotto.unsupported("conditional groups in a regular expression")
        return self.flag_group(opening)

    def capture(self, opening: int) -> Piece:
        self.groups += 1
        number, start = self.groups, self.register()
        body, self.widths[number] = self.group_body(opening)
        return [(NOTE, start, 0), *body, (CLOSE, start, number)], self.widths[number]

    def flag_group(self, opening: int) -> Piece:
        """`(?i)` for the whole pattern, or `(?i-s:...)` for a part; `(?:...)` sets none."""
        outer = self.flags
        for letter in self.take("imsuxa"):
            self.flags |= _FLAGS[letter]
        if self.at > opening + 2 and self.accept(")"):
            return [], 0
        for letter in self.take("imsx") if self.accept("-") else "":
            self.flags &= ~_FLAGS[letter]
        if not self.accept(":"):
            self.fail(f"unknown extension ?{self.peek()}", opening + 1)
        piece = self.group_body(opening)
        self.flags = outer
        return piece

    def template(self, groups: int, names: dict[str, int]) -> list[Any]:
        """Reads the source as a replacement: a list of characters and group numbers."""
        pieces: list[Any] = []
        while piece := self.peek():
            self.at += 1
            start = self.at
            pieces.append(self.template_escape(names) if piece == "\\" else piece)
            if isinstance(pieces[-1], int) and pieces[-1] > groups:
                self.fail(f"invalid group reference {pieces[-1]}", start)
        return pieces

    def template_escape(self, names: dict[str, int]) -> str | int:
        if self.accept("g<"):
            name = self.take_until(">")
            if name not in names and not name.isdecimal():
                raise IndexError(f"unknown group name {name!r}")
            return names.get(name) or int(name)
        if self.peek() not in ("", "\\") and not self.peek().isalnum():
            return "\\"
        return self.group_number() or self.escaped_character()
