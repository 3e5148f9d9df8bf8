"""The few native names that packages ask for."""

from __future__ import annotations

from torch._families.attributes import _disabled_torch_function_impl  # noqa: F401


def _log_api_usage_once(name: str) -> None:
    """By default PyTorch logs nothing."""


def _get_tracing_state() -> None:
    """TorchScript's tracer never runs."""


class DispatchKeySet:
    """Sets may be built, as packages do when they are imported. Nothing of Sotto's takes one."""

    def __init__(self, key: object) -> None:
        self._keys = (key,)

    def __or__(self, other: DispatchKeySet) -> DispatchKeySet:
        return DispatchKeySet((self._keys, other._keys))
