"""Settings that change no result: Sotto's kernels give the same bits on any number of threads."""

from __future__ import annotations

import os

from torch._api import Any, function, named

_DEBUG_MODES = "default", "warn", "error"
_kept: dict[str, Any] = {"deterministic": False, "warn_only": False}


def _publish_pair(name: str, initial: Any, is_valid: Any) -> None:
    def get() -> Any:
        return _kept[name]

    def set(value: Any, /) -> None:
        if not is_valid(value):
            raise RuntimeError(f"set_{name} does not take {value!r}")
        _kept[name] = value

    _kept[name] = initial
    function(named(f"get_{name}", get))
    function(named(f"set_{name}", set))


for _name in "num_threads", "num_interop_threads":
    _publish_pair(_name, os.cpu_count(), lambda count: isinstance(count, int) and count > 0)
_publish_pair("float32_matmul_precision", "highest", ("highest", "high", "medium").__contains__)


@function
def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    _kept.update(deterministic=mode, warn_only=warn_only)


@function
def are_deterministic_algorithms_enabled() -> bool:
    return _kept["deterministic"]


@function
def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return _kept["warn_only"]


@function
def set_deterministic_debug_mode(debug_mode: int | str) -> None:
    level = _DEBUG_MODES.index(debug_mode) if isinstance(debug_mode, str) else debug_mode
    use_deterministic_algorithms(level > 0, warn_only=level == 1)


@function
def get_deterministic_debug_mode() -> int:
    return 0 if not _kept["deterministic"] else 1 if _kept["warn_only"] else 2


@function
def set_flush_denormal(mode: bool) -> bool:
    """Says that this machine cannot."""
    return False
