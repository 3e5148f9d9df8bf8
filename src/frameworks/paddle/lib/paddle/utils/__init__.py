"""Odds and ends that model files import."""

from _publishing import on_demand

from paddle.utils import download as download

__getattr__ = on_demand(__name__, "unique_name", checks="require_version try_import")
