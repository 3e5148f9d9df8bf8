"""There is none."""

from torch.cuda import device_count as device_count
from torch.cuda import is_available as is_available


def current_accelerator(check_available: bool = False) -> None:
    return None
