"""Where Sotto's notes on an example differ from Paddle's."""

import math
from typing import Any

SHARES = {"float64": 1e-6, "float32": 2e-4, "float16": 4e-3, "bfloat16": 2e-2}


def _is_close(a: Any, b: Any, share: float, scale: float) -> bool:
    if a == b or (a != a and b != b):
        return True
    is_finite = isinstance(a, float) and math.isfinite(a)
    return is_finite and abs(a - b) <= share * (abs(a) + scale) + 1e-6


def _difference(want: Any, got: Any, with_flags: bool) -> str | None:
    if want is None:
        return None
    if got is None:
        return f"a {want['kind']} in Paddle, something else in Sotto"
    for key in ["kind", "shape", "dtype"] + ["stop_gradient"] * with_flags:
        if want.get(key) != got.get(key):
            return f"{key} {want.get(key)} in Paddle, {got.get(key)} in Sotto"
    for a, b in zip(want.get("items", ()), got.get("items", ()), strict=True):
        if found := _difference(a, b, with_flags):
            return found
    values = want.get("values", ())
    sizes = [abs(value) for value in values if isinstance(value, float) and math.isfinite(value)]
    share, scale = SHARES.get(want.get("dtype"), 1e-5), sum(sizes) / max(len(sizes), 1)
    for a, b in zip(values, got.get("values", ()), strict=False):
        if not _is_close(a, b, share, scale):
            return f"value {a} in Paddle, {b} in Sotto"
    return None


def first_difference(paddle: dict[str, Any], sotto: dict[str, Any], has_ended: bool) -> str | None:
    for flags in (False, True):  # a wrong flag must not hide a wrong value
        for label, want in paddle.items():
            if label in sotto and (found := _difference(want, sotto[label], flags)):
                return f"{label}: {found}"
            if label not in sotto and want is not None and has_ended:
                return f"{label}: never reached in Sotto"
    return None
