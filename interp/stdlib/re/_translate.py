"""Reads a pattern as Python does, and writes one that means the same to PCRE2.

Nothing is passed through unread, so syntax that only PCRE2 has is an error or plain text, and no
flag is left for PCRE2 to interpret.
"""

from __future__ import annotations

import sys

import _re
import _sotto

from ._reader import DIGITS, Reader
from ._sets import CATEGORIES, other_cases, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    # A translation; the least and the most characters that it takes; and whether it is *eager*,
    # which is to try taking nothing only after every other choice.
    Piece = tuple[str, int, int, bool]

TEMPLATE, IGNORECASE, LOCALE, MULTILINE, DOTALL, UNICODE, VERBOSE, DEBUG, ASCII = (
    1 << bit for bit in range(9)
)
_FLAGS = dict(zip("tiLmsuxa", (1, 2, 4, 8, 16, 32, 64, 256), strict=True))
_ALPHABETS = ASCII | LOCALE | UNICODE
_MANY = 2**32 - 1
_QUANTIFIERS = {"*": (0, _MANY), "+": (1, _MANY), "?": (0, 1)}
_HEX_LENGTHS = {"x": 2, "u": 4, "U": 8}
_SET_OPERATIONS = {"--": "difference", "&&": "intersection", "~~": "symmetric difference"}
_SET_OPERATIONS["||"] = "union"


def _refuse(what: str) -> NoReturn:
    raise _sotto.unsupported(f"a regular expression with {what}")


def _warn_of_set(what: str, at: int) -> None:
    import warnings

    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "re":
        frame, level = frame.f_back, level + 1
    warnings.warn(f"Possible {what} at position {at}", FutureWarning, level)


class Translator(Reader):
    def __init__(self, given: str | bytes, flags: int) -> None:
        super().__init__(given)
        self.flags = flags
        self.names: list[str | None] = [None]  # of each group
        self.folds_references = False
        self.widths: dict[int, tuple[int, int]] = {}  # of the groups that have been closed
        self.conditions: dict[int, int] = {}  # where each group is first tested
        self.behind_from = _MANY  # the first group that is in the open look-behind
        self.has_loose_behind = False
        self.lack: str | None = None  # reported only if the pattern has no error

    def translate(self) -> str:
        text = self.alternatives(is_whole=True)[0]
        self.settle_alphabet()
        if self.peek():
            self.fail("unbalanced parenthesis", self.at)
        for number, at in self.conditions.items():
            if number >= len(self.names):
                self.fail(f"invalid group reference {number}", at)
        if self.has_loose_behind:
            self.fail("look-behind requires fixed-width pattern", None)
        if self.lack or self.flags & (LOCALE | TEMPLATE | DEBUG):
            _refuse(self.lack or "the flag LOCALE, TEMPLATE or DEBUG")
        return f"(?:{text})(?C)" if len(self.names) > 2 else text  # the callout is for `lastindex`

    def settle_alphabet(self) -> None:
        wrong, name = (UNICODE, "UNICODE") if self.is_bytes else (LOCALE, "LOCALE")
        if self.flags & wrong:
            kind = "bytes" if self.is_bytes else "str"
            raise ValueError(f"cannot use {name} flag with a {kind} pattern")
        if self.flags & ASCII and self.flags & (LOCALE | UNICODE):
            other = "LOCALE" if self.is_bytes else "UNICODE"
            raise ValueError(f"ASCII and {other} flags are incompatible")
        if not self.is_ascii():
            self.flags |= UNICODE

    def is_ascii(self) -> bool:
        return self.is_bytes or self.flags & ASCII != 0

    def alternatives(self, is_whole: bool = False) -> Piece:
        text, least, most, is_eager = self.sequence(is_whole)
        while self.accept("|"):
            branch, low, high, eager = self.sequence()
            is_eager = is_eager and eager and (least > 0 or high == 0)
            text, least, most = f"{text}|{branch}", min(least, low), max(most, high)
        return text, least, most, is_eager

    def sequence(self, is_first: bool = False) -> Piece:
        source = self.source
        pieces: list[Piece] = []
        objection: str | None = "nothing to repeat"  # to a quantifier here
        inner_groups = 0  # of the latest piece
        while self.at < len(source) and (symbol := source[self.at]) not in "|)":
            start = self.at
            self.at += 1
            if self.flags & VERBOSE and symbol in " \t\n\r\v\f#":
                if symbol == "#":
                    self.take_until("\n")
            elif symbol in "*+?{" and (bounds := _QUANTIFIERS.get(symbol) or self.bounds()):
                if objection:
                    self.fail(objection, start)
                pieces[-1] = self.repetition(pieces[-1], *bounds, inner_groups)
                objection = "multiple repeat"
            elif symbol == "(":
                before = len(self.names) + (source[self.at] != "?" if self.peek() else 0)
                if piece := self.group(start, is_first and not pieces):
                    pieces.append(piece)
                    objection, inner_groups = None, len(self.names) - before
            else:
                pieces.append(self.atom(symbol))
                is_anchor = not pieces[-1][2] and source[self.at - 1] in "^$AZbB"
                objection, inner_groups = "nothing to repeat" if is_anchor else None, 0
        text, least, most, is_eager = "", 0, 0, True
        for part, low, high, eager in pieces:
            text, least, most, is_eager = text + part, least + low, most + high, is_eager and eager
        return text, least, most, is_eager or least > 0

    def bounds(self) -> tuple[int, int] | None:
        """What follows a brace, unless that is plain text."""
        start = self.at
        low = self.take(DIGITS)
        high = self.take(DIGITS) if self.accept(",") else low
        if self.at == start or not self.accept("}"):
            self.at = start
            return None
        if max(int(low or 0), int(high or 0)) >= _MANY:
            raise OverflowError("the repetition number is too large")
        if high and int(high) < int(low or 0):
            self.fail("min repeat greater than max repeat", start)
        return int(low or 0), int(high or _MANY)

    def repetition(self, piece: Piece, low: int, high: int, inner_groups: int) -> Piece:
        text, least, most, is_eager = piece
        manner = self.take("?+", 1)
        # Python ends a loop after an optional turn that takes nothing. PCRE2 does so after the last
        # required turn too, and never in a loop with an upper bound.
        if not is_eager and (low and inner_groups > 0 if high == _MANY else high - low > 1):
            self.lack = "such a repeat of a group that prefers to match nothing"
        if not high:  # PCRE2 would take an anchor in it to hold for the whole pattern
            text = f"(?!(?!){text})"
        elif not most:  # PCRE2 takes no quantifier in a look-behind
            text = text if low else f"(?:|{text})" if manner == "?" else f"(?:{text}|)"
        else:
            text += f"{{{low},{'' if high == _MANY else high}}}{'?' if manner == '?' else ''}"
        if manner == "+":
            text = f"(?>{text})"
        is_eager = is_eager and (manner != "?" or low == high or low * least > 0 or not most)
        return text, least * low, most * high, is_eager or manner == "+"

    def atom(self, symbol: str) -> Piece:
        if symbol not in "[\\^$.":
            return self.literal(symbol)
        if symbol == "[":
            return self.character_set(), 1, 1, True
        if symbol == "\\":
            return self.escape()
        if symbol == ".":
            return r"\p{Any}" if self.flags & DOTALL else ".", 1, 1, True
        return f"(?m){symbol}(?-m)" if self.flags & MULTILINE else symbol, 0, 0, True

    def literal(self, character: str) -> Piece:
        others = self.flags & IGNORECASE and other_cases(character, character, self.is_ascii())
        return f"[{spell(character)}{others}]" if others else spell(character), 1, 1, True

    def category(self, letter: str) -> str:
        members = CATEGORIES[letter][not self.is_ascii()]
        return members.replace("LAST", r"\xff" if self.is_bytes else r"\x{10ffff}")

    def escape(self) -> Piece:
        """What follows a backslash outside brackets."""
        start, letter = self.at, self.take("dDsSwWAZbB", 1)
        if letter in CATEGORIES:
            negation = "^" if letter.isupper() else ""
            return f"[{negation}{self.category(letter.lower())}]", 1, 1, True
        if letter in ("A", "Z"):
            return r"\A" if letter == "A" else r"\z", 0, 0, True
        if letter:
            return self.boundary(letter) + (r"(?!\A\z)" if letter == "B" else ""), 0, 0, True
        if number := self.group_number():
            if number >= len(self.names):
                self.fail(f"invalid group reference {number}", start)
            return self.reference(number, start - 1)
        return self.literal(self.escaped_character())

    def boundary(self, letter: str) -> str:
        if self.is_bytes or (_re.HAS_PYTHONS_WORDS and not self.is_ascii()):
            return f"\\{letter}"
        word = f"[{self.category('w')}]"
        after, otherwise = "!=" if letter == "b" else "=!"
        return f"(?(?<={word})(?{after}{word})|(?{otherwise}{word}))"

    def check_reference(self, number: int, at: int) -> None:
        if number not in self.widths:
            self.fail("cannot refer to an open group", at)
        if number >= self.behind_from:
            self.fail("cannot refer to group defined in the same lookbehind subpattern", self.at)

    def reference(self, number: int, at: int) -> Piece:
        self.check_reference(number, at)
        ignores_case = self.flags & IGNORECASE
        self.folds_references |= ignores_case != 0
        return f"(?{'i' if ignores_case else ''}:\\g{{{number}}})", *self.widths[number], True

    def escaped_character(self) -> str:
        start, letter = self.at - 1, self.take("x" if self.is_bytes else "xuUN", 1)
        if not letter:
            return self.plain_escape()
        if letter == "N":
            return self.named_character(start)
        digits = self.take("0123456789abcdefABCDEF", _HEX_LENGTHS[letter])
        if len(digits) < _HEX_LENGTHS[letter]:
            self.fail(f"incomplete escape \\{letter}{digits}", start)
        if int(digits, 16) > sys.maxunicode:
            self.fail(f"bad escape \\{letter}{digits}", start)
        return chr(int(digits, 16))

    def named_character(self, start: int) -> str:
        if not self.accept("{"):
            self.fail("missing {", self.at)
        name = self.take_name("}", "character name")
        import unicodedata

        try:
            return chr(ord(unicodedata.lookup(name)))
        except (KeyError, TypeError):
            self.fail(f"undefined character name {name!r}", start)

    def set_member(self, opening: int) -> str:
        """A character, or the members of a category, which are longer."""
        symbol = self.peek() or self.fail("unterminated character set", opening)
        self.at += 1
        if symbol != "\\":
            return symbol
        letter = self.take("dDsSwW", 1)
        return self.category(letter) if letter else self.escaped_character()

    def character_set(self) -> str:
        opening, source, members = self.at - 1, self.source, ""
        if self.peek() == "[":
            _warn_of_set("nested set", self.at)
        negation = self.take("^", 1)
        while not (members and self.accept("]")):
            start = self.at
            if members and (operation := _SET_OPERATIONS.get(source[start : start + 2])):
                _warn_of_set(f"set {operation}", start)
            low = high = self.set_member(opening)
            if source[self.at : self.at + 2] != "-]" and self.accept("-"):
                if self.peek() == "-":
                    _warn_of_set("set difference", self.at - 1)
                high = self.set_member(opening)
                if len(low + high) > 2 or low > high:
                    self.fail(f"bad character range {source[start : self.at]}", start)
                members += f"{spell(low)}-"
            members += high if len(high) > 1 else spell(high)
            if self.flags & IGNORECASE and len(high) == 1:
                members += other_cases(low, high, self.is_ascii())
        return f"[{negation}{members}]"

    def close(self, opening: int) -> None:
        if not self.accept(")"):
            self.fail("missing ), unterminated subpattern", opening)

    def body(self, opener: str, opening: int) -> Piece:
        text, least, most, is_eager = self.alternatives()
        self.close(opening)
        return f"({opener}{text})", least, most, is_eager or opener == "?>"

    def take_required(self) -> str:
        if not (symbol := self.peek()):
            self.fail("unexpected end of pattern", self.at)
        self.at += 1
        return symbol + self.take_escaped() if symbol == "\\" else symbol

    def group(self, opening: int, is_first: bool) -> Piece | None:
        """It is None for a comment, and for flags that are for the whole pattern."""
        if not self.accept("?"):
            return self.capture(None, opening)
        kind = self.take_required()
        if kind in "P<":
            kind += self.take_required()
        if kind in (":", ">"):
            return self.body(f"?{kind}", opening)
        if kind in ("=", "!", "<=", "<!"):
            return self.assertion(kind, opening)
        if kind in ("P<", "P="):
            start, name = self.at, self.take_name(">" if kind == "P<" else ")")
            if not name.isidentifier():
                self.bad_name(name)
            if kind == "P=":
                return self.reference(self.number_of(name, start), start)
            return self.capture(name, opening)
        if kind == "(":
            return self.conditional(opening)
        if kind == "#":
            if self.take_until(")") is None:
                self.fail("missing ), unterminated comment", opening)
            return None
        if kind not in _FLAGS and kind != "-":
            self.fail(f"unknown extension ?{kind}", opening + 1)
        self.at -= 1
        return self.flag_group(opening, is_first)

    def number_of(self, name: str, at: int) -> int:
        if name not in self.names:
            self.fail(f"unknown group name {name!r}", at)
        return self.names.index(name)

    def capture(self, name: str | None, opening: int) -> Piece:
        number = len(self.names)
        if name and name in self.names:
            was = f"was group {self.names.index(name)}"
            self.fail(f"redefinition of group name {name!r} as group {number}; {was}", opening + 4)
        self.names.append(name)
        piece = self.body("", opening)
        self.widths[number] = piece[1:3]
        return piece

    def assertion(self, kind: str, opening: int) -> Piece:
        outer, is_behind = self.behind_from, kind[0] == "<"
        if is_behind:
            self.behind_from = min(outer, len(self.names))
        text, least, most, _ = self.body(f"?{kind}", opening)
        self.behind_from = outer
        self.has_loose_behind |= is_behind and least != most
        return text, 0, 0, True

    def conditional(self, opening: int) -> Piece:
        start, name = self.at, self.take_name(")")
        number = self.number_of(name, start) if name.isidentifier() else self.number_named(name)
        if not number:
            self.fail("bad group number", start)
        self.conditions.setdefault(number, start)
        if self.behind_from != _MANY:
            self.check_reference(number, self.at)
        if number not in self.widths:
            self.lack = "a condition on a group that has not been closed"
        yes = self.sequence()
        no = self.sequence() if self.accept("|") else ("", 0, 0, True)
        if self.peek() == "|":
            self.fail("conditional backref with more than two branches", self.at)
        self.close(opening)
        text = f"(?({number}){yes[0]}|{no[0]})"
        return text, min(yes[1], no[1]), max(yes[2], no[2]), yes[3] and no[3]

    def flag_letters(self, enders: str, missing: str) -> int:
        flags = 0
        while letter := self.take("tiLmsuxa", 1):
            flags |= _FLAGS[letter]
            if enders == ":" and flags & _ALPHABETS:
                self.bad_flags("cannot turn off flags 'a', 'u' and 'L'")
            if letter == ("u" if self.is_bytes else "L"):
                kind = "bytes" if self.is_bytes else "str"
                self.bad_flags(f"cannot use '{letter}' flag with a {kind} pattern")
            if (flags & _ALPHABETS).bit_count() > 1:
                self.bad_flags("flags 'a', 'u' and 'L' are incompatible")
        if enders == ":" and not flags:
            enders, missing = "", "missing flag"
        if not self.peek() or self.peek() not in enders:
            self.fail("unknown flag" if self.peek().isalpha() else missing, self.at)
        return flags

    def bad_flags(self, why: str) -> NoReturn:
        self.fail(f"bad inline flags: {why}", self.at)

    def flag_group(self, opening: int, is_first: bool) -> Piece | None:
        """`(?i)` for the whole pattern, or `(?i-s:...)` for a part."""
        outer, on = self.flags, self.flag_letters("-:)", "missing -, : or )")
        if self.accept(")"):
            if not is_first:
                self.fail("global flags not at the start of the expression", opening)
            self.flags |= on
            return None
        off = self.flag_letters(":", "missing :") if self.accept("-") else 0
        if (on | off) & TEMPLATE:
            self.bad_flags(f"cannot turn {'on' if on & TEMPLATE else 'off'} global flag")
        if on & off:
            self.bad_flags("flag turned on and off")
        if on & LOCALE:
            self.lack = "the flag LOCALE"
        self.at += 1
        self.flags = (outer & ~(_ALPHABETS if on & _ALPHABETS else 0) | on) & ~off
        piece = self.body("?:", opening)
        self.flags = outer
        return piece
