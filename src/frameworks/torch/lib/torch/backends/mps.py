"""There is no such device."""

from torch.cuda import is_available

is_built = is_available
