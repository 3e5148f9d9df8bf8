"""Modules. A family is loaded when one of its names is first used."""

from torch.nn.module import Module as Module
