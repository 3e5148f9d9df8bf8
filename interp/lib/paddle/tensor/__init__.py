"""Functions of tensors, a file for each family. Importing one publishes it (see `paddle._api`)."""

from paddle.tensor import (  # noqa: F401
    attribute,
    creation,
    indexing,
    inplace,
    linalg,
    logic,
    manipulation,
    math,
    random,
    reduction,
    search,
)
