"""What a program may ask of the GPUs when there are none."""


def device_count() -> int:
    return 0


def empty_cache() -> None:
    """Frees the memory that is kept on each."""
