"""The tracer's errors."""


class SotErrorBase(Exception):
    pass


class InnerError(SotErrorBase):
    """A function broke a promise made with `psdb`."""


class FallbackError(SotErrorBase):
    """Paddle's tracer raises this to itself. Sotto records a fallback instead."""
