"""No tensor wraps another: an instance of such a subclass is a gap."""


def is_traceable_wrapper_subclass(t: object) -> bool:
    return False
