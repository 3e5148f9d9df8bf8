"""The switches of Paddle's dynamic mode that models reach for."""

from __future__ import annotations

from contextlib import nullcontext


def _stride_in_no_check_dy2st_diff() -> nullcontext[None]:
    """Lets a write go through a view, which Paddle may otherwise refuse and Sotto always allows."""
    return nullcontext()
