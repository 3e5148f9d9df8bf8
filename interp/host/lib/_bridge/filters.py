"""The two lists of warning filters, which are kept alike."""

from __future__ import annotations

import sys

from _bridge import IN_SOTTO
from _bridge.link import side

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

known: tuple[Any, ...] = ()  # the rows, as the other side has them
_version = 0  # of Sotto's. When that moves, a warning that has been shown may be shown again.


def _taken_apart(test: Any) -> Any:
    return test if test is None or type(test) is str else (test.pattern, int(test.flags))


def _put_together(test: Any) -> Any:
    return __import__("re").compile(*test) if type(test) is tuple else test


def _note(warnings: Any) -> None:
    global known, _version
    known, _version = tuple(warnings.filters), warnings._version if IN_SOTTO else 0


def start() -> None:
    """In the host. What it begins with is not worth sending."""
    _note(sys.modules["warnings"])


def changes() -> tuple[Any, ...] | None:
    warnings: Any = sys.modules.get("warnings")
    if warnings is None:
        return None
    if side.same_items(tuple(warnings.filters), known):
        if not IN_SOTTO or warnings._version == _version:
            return None
    _note(warnings)
    return tuple(
        [
            (action, _taken_apart(text), category, _taken_apart(module), line)
            for action, text, category, module, line in known
        ]
    )


def adopt(rows: tuple[Any, ...] | None) -> None:
    if rows is not None:
        warnings: Any = __import__("warnings")
        warnings.filters[:] = [
            (action, _put_together(text), category, _put_together(module), line)
            for action, text, category, module, line in rows
        ]
        warnings._filters_mutated()
        _note(warnings)
