"""The questions of `paddle.device.cuda`, under PyTorch's names."""


def is_available() -> bool:
    return False


def device_count() -> int:
    return 0


def empty_cache() -> None:
    """Frees the memory that is kept on each GPU."""
