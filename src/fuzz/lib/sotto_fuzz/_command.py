"""What `sotto fuzz` calls. It loads this once, and its workers are copies of it from then on."""

from __future__ import annotations

import paddle

from . import _reduce, listeners, totals
from ._program import IMPORTS, generate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

exec("\n".join(IMPORTS.values()), {})
for _module in ("paddle.optimizer", *paddle._api.deferred.values()):
    __import__(_module)


def source_of(seed: int) -> str:
    return generate(seed).text()


def run(source: str, on_captured_run: Callable[[], object]) -> dict[str, int]:
    """Returns the counts of its captured run. A difference is an AssertionError."""
    totals.clear()
    listeners[:] = [on_captured_run]
    exec(compile(source, "program.py", "exec"), {"__name__": "program"})
    return totals


def reduce(seed: int, fails: Callable[[str], bool]) -> str:
    return _reduce.reduce(generate(seed), fails)


def simplest_source() -> str:
    """A program that needs one kernel."""
    return "import sotto_fuzz as z\nz.compare(lambda capture: capture(abs)(z.sample([2])))"
