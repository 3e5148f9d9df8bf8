"""Which mode is on."""


def in_to_static_mode() -> bool:
    """That is the mode of Paddle's other converter. It is off under SOT."""
    return False


in_declarative_mode = in_to_static_mode
