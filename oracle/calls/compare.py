"""Decides how a line ends, from what Paddle and Sotto made of it."""

from typing import Any

import numpy as np

from calls import known
from calls.batch import Array, Result

AGREES = "agrees"
AGREES_WIDENED = "agrees with Paddle's float32 result"
KNOWN = "known difference"
REFUSED = "refused by name"
DIFFERS = "differs"
BOTH_REJECT = "rejected by both"
PADDLE_REJECTS = "rejected by Paddle alone"
BAD_LINE = "unreadable"

ACCEPTED = [AGREES, AGREES_WIDENED, KNOWN, REFUSED, DIFFERS]
VERDICTS = [*ACCEPTED, BOTH_REJECT, PADDLE_REJECTS, BAD_LINE]

# The error allowed, as a share of an element's size plus the mean size in its tensor. A line is
# held to the narrowest float that it names.
TOLERANCES = {"bfloat16": 2e-2, "float16": 4e-3, "float32": 5e-5, "float64": 1e-9}
TOLERANCES |= {"complex64": TOLERANCES["float32"], "complex128": TOLERANCES["float64"]}
HALVES = ("float16", "bfloat16")


def _values_differ(ours: Any, theirs: Any, tolerance: float) -> str | None:
    if tolerance:
        wide = np.promote_types(theirs.dtype, "float64")
        ours, theirs = ours.astype(wide), theirs.astype(wide)
        sizes = abs(theirs[np.isfinite(theirs)])
        # A sum that cancels keeps the rounding errors of its terms, and those are near 1.
        floor = tolerance * max(min(sizes.mean(), 1e30) if sizes.size else 0, 0.05)
        same = np.isclose(ours, theirs, tolerance, floor, equal_nan=True)
    else:
        same = ours == theirs
    if same.all():
        return None
    place = tuple(np.argwhere(~same)[0].tolist())
    return (
        f"values: {(~same).sum()} of {same.size}, as {ours[place]} for {theirs[place]} at {place}"
    )


def _differs(ours: Any, theirs: Any, line: str, is_widened: bool) -> str | None:
    if not isinstance(ours, Array) or not isinstance(theirs, Array):
        return None if ours is theirs or str(ours) == str(theirs) else "type"
    if ours.values.shape != theirs.values.shape:
        return f"shape: {list(ours.values.shape)} for {list(theirs.values.shape)}"
    expected = [theirs.dtype]
    if is_widened and theirs.dtype == "float32":
        expected = [*HALVES, "float32"] if "float32" in line else [*HALVES]
    if ours.dtype not in expected:
        return f"dtype: {ours.dtype} for {theirs.dtype}"
    tolerance = 0.0
    if ours.dtype in TOLERANCES:
        tolerance = max(t for name, t in TOLERANCES.items() if name in line or name == ours.dtype)
    with np.errstate(all="ignore"):
        # What float32 holds may be beyond float16, and then infinity is the right answer.
        values = theirs.values.astype("float16") if ours.dtype == "float16" else theirs.values
        return _values_differ(ours.values, values, tolerance)


def _is_zero(gradient: Array | None) -> bool:
    return gradient is None or not gradient.values.any()


def difference(ours: Result, theirs: Result, line: str, is_widened: bool) -> str | None:
    """If Paddle's backward pass fails, only the outputs count. No gradient equals one of zeros."""
    if len(ours["outputs"]) != len(theirs["outputs"]):
        return f"outputs: {len(ours['outputs'])} for {len(theirs['outputs'])}"
    for number, pair in enumerate(zip(ours["outputs"], theirs["outputs"], strict=True)):
        if found := _differs(pair[0], pair[1], line, is_widened):
            return f"output {number} {found}"
    if "gradients" not in theirs:
        return None
    if "gradients" not in ours:
        return f"backward {ours['backward_error']}"
    for number, (a, b) in enumerate(zip(ours["gradients"], theirs["gradients"], strict=True)):
        if not (_is_zero(a) and _is_zero(b)) and (found := _differs(a, b, line, is_widened)):
            return f"gradient {number} {found}"
    return None


def judge(line: str, ours: Result, references: list[Result]) -> tuple[str, str]:
    """A verdict and its detail. The second reference, if there is one, was computed in float32."""
    if ours.get("crashed"):
        return DIFFERS, ours["error"]
    if "mismatch" in ours:
        return DIFFERS, f"captured is not eager: {ours['mismatch']}"
    accepted = [(theirs, i > 0) for i, theirs in enumerate(references) if "outputs" in theirs]
    if not accepted:
        return BOTH_REJECT if "error" in ours else PADDLE_REJECTS, references[-1]["error"]
    if ours.get("is_refusal"):
        return REFUSED, ours.get("error") or ours["backward_error"]
    # A reference with gradients is the better one.
    accepted = [each for each in accepted if "gradients" in each[0]] or accepted
    for theirs, is_widened in accepted:
        found = ours.get("error") or difference(ours, theirs, line, is_widened)
        if found is None:
            return AGREES_WIDENED if is_widened else AGREES, ""
    reason = known.reason(line, str(found))
    return (KNOWN, reason) if reason else (DIFFERS, str(found))
