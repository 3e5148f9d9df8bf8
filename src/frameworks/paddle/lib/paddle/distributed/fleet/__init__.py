"""Of Paddle's tools for large models, those that need no other rank."""

from _publishing import on_demand

__getattr__ = on_demand(__name__, "recompute utils")
