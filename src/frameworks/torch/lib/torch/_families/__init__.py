"""Functions of tensors, a file for each family. Importing one publishes it (see `torch._api`)."""

from torch._families import (  # noqa: F401
    arithmetic,
    attributes,
    creation,
    indexing,
    inplace,
    logic,
    products,
    random,
    reduction,
    shapes,
)
