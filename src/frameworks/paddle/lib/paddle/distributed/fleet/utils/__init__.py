"""Helpers for training."""

from paddle.distributed.fleet.recompute import recompute as recompute
