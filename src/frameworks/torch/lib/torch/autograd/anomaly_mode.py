"""The mode in which a backward pass fails if a gradient that it stores or returns has a NaN."""

from __future__ import annotations

from _tensor import refuses_nan

from torch._api import function

_is_on = False


@function
def is_anomaly_enabled() -> bool:
    return _is_on


@function
def set_anomaly_enabled(enabled: bool, check_nan: bool = True) -> None:
    global _is_on
    _is_on, refuses_nan.cell_contents = enabled, bool(enabled and check_nan)


class set_detect_anomaly:
    """Takes effect at once, with or without `with`."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        self._outer = _is_on, refuses_nan.cell_contents
        set_anomaly_enabled(mode, check_nan)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        set_anomaly_enabled(*self._outer)


class detect_anomaly(set_detect_anomaly):
    def __init__(self, check_nan: bool = True) -> None:
        self.check_nan = check_nan

    def __enter__(self) -> None:
        super().__init__(True, self.check_nan)
