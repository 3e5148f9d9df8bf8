"""Functions of tensors, a file for each family. Importing one publishes it (see `paddle._api`)."""

from paddle._api import defer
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

__call__ = creation.tensor

# The families that most programs do without.
defer(
    "paddle.tensor.arrangement",
    """atleast_1d atleast_2d atleast_3d diag diag_embed diagflat diagonal kron ravel rot90
    tensor_split trace unflatten unfold""",
    """broadcast_shape broadcast_tensors column_stack dstack hstack row_stack tril_indices
    triu_indices vstack""",
)
defer("paddle.tensor.complex", "angle as_complex as_real conj imag isreal polar real", "complex")
defer("paddle.tensor.contraction", "inner tensordot", "einsum")
defer(
    "paddle.linalg",
    "cholesky cross dist eigvalsh inverse matrix_power norm",
    "cdist",
    """cholesky_inverse cholesky_solve cond corrcoef cov eig eigvals householder_product lstsq lu
    lu_unpack multi_dot ormqr pca_lowrank pinv qr slogdet solve svd_lowrank""",
)
defer(
    "paddle.tensor.placement",
    """index_add index_fill index_put index_sample masked_scatter scatter_add scatter_nd_add
    scatter_reduce take""",
    "scatter_nd",
)
defer(
    "paddle.tensor.sets",
    "argwhere bincount bucketize histogram isin unique unique_consecutive",
    "searchsorted",
)
defer(
    "paddle.tensor.special",
    """__lshift__ __rlshift__ __rrshift__ __rshift__ acosh asinh atanh bitwise_left_shift
    bitwise_right_shift copysign deg2rad erfinv fmax fmin heaviside hypot increment isneginf
    isposinf logaddexp logit nan_to_num rad2deg signbit sinc softmax stanh""",
)
defer(
    "paddle.tensor.statistics",
    "cummax cummin diff kthvalue logcumsumexp median nanmean nansum quantile",
)
