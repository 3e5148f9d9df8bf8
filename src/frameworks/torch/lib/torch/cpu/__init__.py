"""The only device."""

from torch.cpu import amp as amp
