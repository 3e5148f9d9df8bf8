"""Functions of tensors, a file for each family. Importing one publishes it (see `torch._api`)."""

from torch._families import creation  # noqa: F401
