"""Nothing is ever exported, so what is registered for the exporter is never called."""

from __future__ import annotations

from torch._api import Any


def is_in_onnx_export() -> bool:
    return False


def register_custom_op_symbolic(symbolic_name: str, symbolic_fn: Any, opset_version: int) -> None:
    pass
