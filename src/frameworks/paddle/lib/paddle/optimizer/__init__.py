"""Optimizers. Their steps are ordinary tensor code, so a trace takes them in like any other."""

from _publishing import on_demand

from paddle.optimizer import lr
from paddle.optimizer.optimizer import Optimizer
from paddle.optimizer.rules import SGD, Adadelta, Adagrad, Adam, AdamW, Momentum, RMSProp

__all__ = ["SGD", "Adadelta", "Adagrad", "Adam", "AdamW", "Momentum", "Optimizer", "RMSProp", "lr"]
__all__ += ["ASGD", "LBFGS", "Adamax", "Lamb", "NAdam", "RAdam", "Rprop"]

__getattr__ = on_demand(__name__, lbfgs="LBFGS", occasional="ASGD Adamax Lamb NAdam RAdam Rprop")
