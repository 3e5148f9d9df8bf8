"""Optimizers. Their steps are ordinary tensor code, so a trace takes them in like any other."""

from paddle.optimizer import lr
from paddle.optimizer.optimizer import Optimizer
from paddle.optimizer.rules import SGD, Adadelta, Adagrad, Adam, AdamW, Momentum, RMSProp

__all__ = ["SGD", "Adadelta", "Adagrad", "Adam", "AdamW", "Momentum", "Optimizer", "RMSProp", "lr"]
