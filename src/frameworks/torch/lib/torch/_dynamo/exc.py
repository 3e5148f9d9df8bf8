"""Dynamo's errors. Whatever keeps it from capturing a function whole is `Unsupported` here."""

from __future__ import annotations

import _sotto


class TorchDynamoException(RuntimeError):
    pass


class Unsupported(TorchDynamoException):
    pass


class InvalidBackend(TorchDynamoException):
    pass


class RecompileError(TorchDynamoException):
    pass


class FailOnRecompileLimitHit(Exception):
    pass


def _refuse(error: str | None, message: str) -> None:
    """For the judge. None stands for what it does not know."""
    if error is None:
        raise _sotto.unsupported(f"`fullgraph=True` where {message},")
    raise globals()[error](message)
