"""What the programs of `sotto fuzz` import: their inputs, and the comparison of their two runs.

The rest of this package writes such programs (`_program`) and shrinks them (`_reduce`).
"""

from __future__ import annotations

import math
from contextlib import ExitStack

import _capture
import _compare
import paddle
import sotto
from paddle.jit.sot.utils import allow_dynamic_shape_guard

from ._witness import Witness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

__all__ = ["compare", "sample"]

# What the captured runs of this process have done so far.
totals: dict[str, int] = {}
# Each is called when an eager run has ended, and the captured one begins.
listeners: list[Callable[[], object]] = []

_EXTREME_FLOATS = [0.0, -0.0, 1.0, math.inf, -math.inf, math.nan, 1e-40, 6e-8, 65504.0, 3e38, -89.0]
_EXTREME_INTS = [0, 1, -1, 127, -128, 255, 2**15, 2**24 + 1, 2**31 - 1, -(2**31), 2**63 - 1]


def sample(
    shape: Sequence[int],
    dtype: Any = "float32",
    seed: int = 0,
    *,
    extremes: bool = False,
    grad: bool = False,
) -> Any:
    """A tensor that depends on these arguments alone. `extremes` mixes in NaN, -0 and the like."""
    api: Any = paddle
    state = api.get_rng_state()
    api.seed(seed)
    is_float = "float" in str(dtype)
    values = api.rand(shape, "float64") * 6 - 3 if is_float else api.randint(-9, 10, shape)
    if extremes:
        pool = api.to_tensor(_EXTREME_FLOATS if is_float else _EXTREME_INTS, values.dtype)
        values = api.where(api.rand(shape) < 0.2, pool[api.randint(0, len(pool), shape)], values)
    api.set_rng_state(state)
    tensor = values > 0 if str(dtype).endswith("bool") else values.astype(dtype)
    tensor.stop_gradient = not (grad and is_float)
    return tensor


def compare(
    play: Callable[..., object],
    *,
    agreement: bool = False,
    backward: bool = False,
    break_at: int | None = None,
    dynamic_shapes: bool = True,
    finalizers: bool = False,
) -> None:
    """Runs `play(capture)` eagerly and then captured, and asserts that all it did was the same.

    `play` makes its own state, and wraps with `capture` the functions that it then calls. With
    `backward`, each call is followed by a backward pass from its results. `agreement` and
    `break_at` are as the options of `sotto run`. A program that sees its objects die needs
    `finalizers`, which keeps the collector out of each run, at the cost of a collection after it.
    """
    eager = Witness(is_captured=False, backward=backward, has_finalizers=finalizers).watch(play)
    witness = Witness(is_captured=True, backward=backward, has_finalizers=finalizers)
    for listener in listeners:
        listener()
    _capture.clear_cache()
    with ExitStack() as modes:
        modes.enter_context(allow_dynamic_shape_guard(dynamic_shapes))
        if agreement:
            modes.callback(_capture.set_checks_agreement, _capture.set_checks_agreement(True))
        if break_at is not None:
            modes.enter_context(sotto.forced_break(break_at))
        captured = witness.watch(play)
    for name, count in witness.counts.items():
        totals[name] = totals.get(name, 0) + count

    if _compare.difference(captured, eager) is not None:
        again = Witness(is_captured=False, backward=backward, has_finalizers=finalizers).watch(play)
        if _compare.difference(again, eager) is not None:
            raise RuntimeError("two eager runs differ, so the program proves nothing")
        sotto.assert_same(captured, eager)
