"""The lines of source files, for what quotes them."""

from __future__ import annotations

import _sotto


def getlines(filename: str, module_globals: object = None) -> list[str]:
    """Each with its newline. An unreadable file has none."""
    try:
        with open(filename, "rb") as file:
            text = _sotto.source_text(file.read())
    except (OSError, ValueError, SyntaxError):
        return []
    return [f"{line}\n" for line in text.split("\n")[:-1]] if text != "\n" else []


def getline(filename: str, lineno: int, module_globals: object = None) -> str:
    lines = getlines(filename)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""
