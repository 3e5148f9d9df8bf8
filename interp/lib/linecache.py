"""Single lines of source files, for messages that quote them."""

from __future__ import annotations


def getline(filename: str, lineno: int) -> str:
    """The line with its newline, or "" if there is no such line or the file is unreadable."""
    try:
        with open(filename, encoding="utf-8") as file:
            lines = file.readlines()
    except (OSError, ValueError):
        return ""
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""
