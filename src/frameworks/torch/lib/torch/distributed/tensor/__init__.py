"""Placements, of which packages make tables when they are imported. A `DTensor` is a gap."""

from __future__ import annotations

from dataclasses import dataclass


class Placement:
    pass


@dataclass(frozen=True)
class Shard(Placement):
    dim: int


@dataclass(frozen=True)
class Replicate(Placement):
    pass


@dataclass(frozen=True)
class Partial(Placement):
    reduce_op: str = "sum"
