"""Patterns and matches, on PCRE2."""

from typing import Any

HAS_PYTHONS_WORDS: bool
Match: Any
Pattern: Any

def compile(
    source: str | bytes,
    flags: int,
    names: tuple[str | None, ...],
    translation: str,
    folds_references: bool,
    /,
) -> Any: ...
