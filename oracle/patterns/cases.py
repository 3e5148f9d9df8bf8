"""The cases: a pattern, its flags, some texts and a replacement."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Case = tuple[Any, int, list[Any], Any]

TEXTS = [
    "",
    "backbone.layer3.0.conv_1.weight",
    "Epoch 12/300: loss=0.4312, lr=1e-04, acc 97.5% (2024-03-09 14:05:59)\n",
    "parseHTTPResponse snake_case  it's <b>bold</b> 'q' \"a\\\"b\" # note\r\n\tx = [1, -2.5]\n",
    "mail a.b@example.org, or see https://example.org/a?b=1 at v2.10.3-rc1",
    "Stra\u00dfe \u0130\u0131 \u212a\u017f \u03a3\u03c3\u03c2 \u4e2d\u6587\u3002 \u0663\u00b2 "
    "e\u0301 a\u203fb \x1c\x85\xa0\u180e\u2028 \U0001f600 \ud800x\udfff",
]
LETTERS = "aaaabbbcAB1_ \n-"
RARE = "\u00e9\u00c9\u017f\u212ak\u0131\u0663\u4e2d\u0301\x1c\U0001f600\ud800\r"
ESCAPES = r"\d \D \w \W \s \S \n \x61 \141 \0 \- \. \u00e9 \U0001f600 \ud800".split()
ANCHORS = r"^ $ \A \Z \b \B".split()
QUANTIFIERS = "* + ? * + ? {2} {,2} {1,} {1,3} {0} {2,} {,}".split()
OPENERS = "( ( ( (?: (?: (?P<n> (?> (?= (?! (?<= (?<! (?i: (?-i: (?s: (?m: (?x:".split()
SCRAPS = (
    r"( ( ) ) [ ] [^ { } , - | * + ? . ^ $ # a b 1 2 0 : < > = ! P i x u L (? (?P< (?P= (?( (?# "
    r"\ \1 \8 \400 \x \u \g \z \K \h \R \Q \E \e \G \p{L} \b \d [[:alpha:]] (*F) (?R) (?| (?<n> "
    r"(?i) (?x) (?a) {1} {,1} {2,1} && --"
).split() + [" ", "\n"]
REPLACEMENTS = r"- - x \g<0> \g<0> \1 \2 \g<1> \g<n> \n \\ \. \0 \101 \q \g< \ é".split()


def ordinary() -> Iterator[Case]:
    texts = [*TEXTS, " ".join(TEXTS) * 2]
    for pattern in (Path(__file__).parent / "ordinary.txt").read_text().splitlines():
        for flags in (0, re.I, re.A, re.M | re.S, re.I | re.A, re.X):
            yield pattern, int(flags), texts, r"<\g<0>>"
        yield pattern.encode(), 0, [text.encode(errors="replace") for text in texts], rb"\g<0>\n"
    everything = "".join(map(chr, range(0x11000)))
    for letter in "dDsSwW":
        for pattern in (f"\\{letter}+", f"[\\{letter}]+", f"[^\\{letter}]+", f"(?a)[\\{letter}]+"):
            yield pattern, 0, [everything], ""
    cased = "".join(c for c in map(chr, range(0x1F000)) if c.lower() != c.upper())
    for letter in cased:
        yield letter, int(re.I), [cased], ""


class Generator(random.Random):
    def letter(self) -> str:
        return self.choice(RARE if self.random() < 0.08 else LETTERS)

    def member(self) -> str:
        ranges = ["a-c", "A-Z", "0-9", "\u00e0-\u4e2d"]
        return self.choice([re.escape(self.letter()), self.choice(ESCAPES), self.choice(ranges)])

    def atom(self, depth: int) -> str:
        kind = self.random()
        if kind < 0.3 and depth:
            return f"{self.choice(OPENERS)}{self.alternatives(depth - 1)})"
        if kind < 0.33 and depth:
            return self.choice([r"\1", r"\2", "(?P=n)", f"(?(1){self.atom(0)}|{self.atom(0)})"])
        if kind < 0.45:
            members = "".join(self.member() for _ in range(self.randint(1, 3)))
            return f"[{self.choice(['', '', '^'])}{members}]"
        return self.choice([".", *ESCAPES]) if kind < 0.6 else re.escape(self.letter())

    def item(self, depth: int) -> str:
        if self.random() < 0.1:
            return self.choice(ANCHORS)
        atom = self.atom(depth)
        # CPython 3.11 loses captures in a possessive repeat of a group.
        manner = self.choice(["", "", "", "?", "" if atom[0] == "(" else "+"])
        return atom + self.choice(QUANTIFIERS) + manner if self.random() < 0.4 else atom

    def alternatives(self, depth: int) -> str:
        lengths = self.choices([0, 1, 1, 1, 2, 2, 3], k=self.choice([1, 1, 1, 2, 2, 3]))
        return "|".join("".join(self.item(depth) for _ in range(length)) for length in lengths)

    def case(self) -> Case:
        if self.random() < 0.25:
            pattern = "".join(self.choices(SCRAPS, k=self.randint(1, 6)))
        else:
            pattern = self.alternatives(2)
        flags = sum(int(flag) for flag in (re.I, re.M, re.S, re.A, re.X) if self.random() < 0.15)
        texts = ["".join(self.letter() for _ in range(self.randint(0, 7))) for _ in range(5)]
        if not re.search(r"\)[*+{]|([*+{].*){3}", pattern, re.S):  # those might never end
            texts.append("".join(self.letter() for _ in range(300)))
        template = "".join(self.choices(REPLACEMENTS, k=self.choice([0, 1, 1, 2])))
        if self.random() < 0.1:
            source, repl, *rest = (
                it.encode(errors="replace") for it in (pattern, template, *texts)
            )
            return source, flags, rest, repl
        return pattern, flags, texts, template


def generated(count: int, seed: int) -> list[Case]:
    generator = Generator(seed)
    return [generator.case() for _ in range(count)]
