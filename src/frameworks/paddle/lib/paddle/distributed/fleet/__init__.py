"""Of Paddle's tools for large models, those that need no other rank."""

from paddle._lazy import on_demand

__getattr__ = on_demand(__name__, "recompute utils")
