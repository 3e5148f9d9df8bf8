"""Hooks that hold what ops save for their derivatives."""

from __future__ import annotations

from _training import grad_mode
from _training.packing import Packing


def refuse_nesting() -> None:
    if grad_mode.recording is not True:
        raise ValueError("saved_tensors_hooks: another pair of hooks is in force")


class saved_tensors_hooks(Packing):
    def __enter__(self) -> None:
        refuse_nesting()
        super().__enter__()
