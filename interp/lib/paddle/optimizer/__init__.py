"""Optimizers. Their steps are ordinary tensor code, so a trace takes them in like any other."""

from paddle.optimizer import lr
from paddle.optimizer.optimizer import Optimizer
from paddle.optimizer.rules import SGD, Adam, AdamW, Momentum

__all__ = ["SGD", "Adam", "AdamW", "Momentum", "Optimizer", "lr"]
