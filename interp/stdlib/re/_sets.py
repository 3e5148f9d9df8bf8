"""Python's classes of characters, spelled out as members of a set of PCRE2's.

PCRE2's own escapes and case folding differ from Python's, and between its versions.
"""

from __future__ import annotations

# The members for each escape: in ASCII, and in Unicode. LAST is the highest character.
CATEGORIES = {
    "d": ("0-9", r"0-9\p{Nd}"),
    "D": (r"\x00-/:-LAST", r"\P{Nd}"),
    "w": ("0-9A-Z_a-z", r"0-9A-Z_a-z\p{Xan}"),
    "W": (
        r"\x00-/:-@\[-\^`{-LAST",
        r"\x00-/:-@\[-\^`{-\x7f\p{Z}\p{Po}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{S}\p{M}\p{C}"
        r"\x{203f}\x{2040}\x{2054}\x{fe33}\x{fe34}\x{fe4d}-\x{fe4f}\x{ff3f}",
    ),
    "s": (
        r"\t-\r ",
        r"\t-\r\x1c- \x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}",
    ),
    "S": (
        r"\x00-\x08\x0e-\x1f!-LAST",
        r"\x00-\x08\x0e-\x1b!-\x84\x86-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}"
        r"\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-LAST",
    ),
}

# The ranges of code points in which some characters have case.
_CASED = (
    *((0x41, 0x590), (0x10A0, 0x1100), (0x13A0, 0x1400), (0x1C80, 0x2190), (0x24B6, 0x24EA)),
    *((0x2C00, 0x2D30), (0xA640, 0xA800), (0xAB50, 0xABC0), (0xFB00, 0xFB20), (0xFF21, 0xFF5B)),
    *((0x10400, 0x105C0), (0x10C80, 0x10D00), (0x118A0, 0x118E0), (0x16E40, 0x16E80)),
    (0x1E900, 0x1E944),
)
_ASCII_CASES = {chr(c): chr(c ^ 32) for c in (*range(65, 91), *range(97, 123))}
_BEYOND_ASCII = {"i": "\u0130\u0131", "k": "\u212a", "s": "\u017f"}
_CASES_OF_ASCII = {c: other + _BEYOND_ASCII.get(c.lower(), "") for c, other in _ASCII_CASES.items()}
_all_cases: dict[str, str] = {}


def spell(character: str) -> str:
    """It means the same inside a set and outside."""
    is_plain = character.isascii() and character.isalnum()
    return character if is_plain else f"\\x{{{ord(character):x}}}"


def _learn_cases() -> None:
    """Characters match if their small forms have the same capitals."""
    kinds: dict[str, str] = {}
    for start, stop in _CASED:
        for character in map(chr, range(start, stop)):
            key = character.lower()[0].upper()
            kinds[key] = kinds.get(key, "") + character
    _all_cases.update({c: kind for kind in kinds.values() if len(kind) > 1 for c in kind})


def other_cases(low: str, high: str, is_ascii: bool) -> str:
    """The members to add to a range when case is ignored."""
    cases = _ASCII_CASES if is_ascii else _CASES_OF_ASCII if high.isascii() else _all_cases
    if not cases:
        _learn_cases()
    found = cases.get(low, "") if low == high else [cases[c] for c in cases if low <= c <= high]
    return "".join([spell(c) for c in "".join(found) if not low <= c <= high])
