"""There is no GPU."""

CUDA_HOME: str | None = None
