"""NumPy's own errors."""


class AxisError(ValueError, IndexError):
    pass
