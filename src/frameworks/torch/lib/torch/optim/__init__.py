"""Optimizers, and the schedules of their learning rates."""

import _publishing

_publishing.at_once(__name__, optimizer="Optimizer", rules="SGD Adam AdamW")
__getattr__ = _publishing.on_demand(
    __name__,
    "lr_scheduler swa_utils",
    occasional="ASGD Adadelta Adafactor Adagrad Adamax Muon NAdam RAdam RMSprop Rprop",
    lbfgs="LBFGS",
)
