"""Modules, and the functions that they compute."""
# ruff: noqa: F401

import _publishing

from torch.nn import functional, init, modules
from torch.nn.modules.module import Module
from torch.nn.parameter import Buffer, Parameter

globals().update({name: vars(modules)[name] for name in modules.__all__ if name in vars(modules)})
__getattr__ = _publishing.on_demand(
    __name__,
    "attention common_types utils",
    modules=" ".join(modules.__all__),
    parallel="DataParallel",
)
__all__ = [*modules.__all__, "Buffer", "Parameter", "functional", "init"]
