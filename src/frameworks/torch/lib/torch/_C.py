"""The few native names that packages ask for."""

from __future__ import annotations


def _log_api_usage_once(name: str) -> None:
    """By default PyTorch logs nothing."""


def _get_tracing_state() -> None:
    """TorchScript's tracer never runs."""
