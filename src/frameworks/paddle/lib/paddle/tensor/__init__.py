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
create_tensor = creation.create_tensor

# The families that most programs do without.
defer(
    "paddle.tensor.arrangement",
    """atleast_1d atleast_2d atleast_3d broadcast_shape broadcast_shapes broadcast_tensors diag
    diag_embed diagflat diagonal dsplit hsplit kron matrix_transpose ravel reduce_as rot90
    tensor_split trace unflatten unfold vsplit""",
    "column_stack crop dstack hstack row_stack tril_indices triu_indices vstack",
    "split_with_sizes",
)
defer("paddle.tensor.combinatorics", "block_diag combinations vander", "cartesian_prod pdist")
defer(
    "paddle.tensor.complex",
    "angle as_complex as_real conj imag isreal polar real view_as_complex view_as_real",
    "complex",
)
defer("paddle.tensor.contraction", "inner tensordot", "einsum vecdot")
defer("paddle.tensor.digits", "frexp gcd lcm ldexp nextafter")
defer(
    "paddle.tensor.distributions",
    "cauchy_ geometric_ log_normal_",
    "binomial log_normal poisson standard_gamma",
    "random_",
)
defer("paddle.tensor.histograms", "histogram histogram_bin_edges histogramdd")
defer(
    "paddle.tensor.memory",
    "",
    """BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor IntTensor
    LongTensor ShortTensor from_dlpack to_dlpack""",
    """_is_shared_buffer_with apply apply_ data_ptr detach_ get_strides get_tensor reconstruct_from_
    resize_ set_ stride""",
)
defer(
    "paddle.linalg",
    "cdist cholesky cross dist eigvalsh inverse matrix_power norm",
    "",
    """cholesky_inverse cholesky_solve cond corrcoef cov eig eigvals householder_product lstsq lu
    lu_unpack multi_dot ormqr pca_lowrank pinv qr slogdet solve svd_lowrank""",
)
defer("paddle.signal", tensor_methods="istft stft")
defer(
    "paddle.tensor.placement",
    """diagonal_scatter index_add index_fill index_put index_sample masked_scatter multiplex
    scatter_add scatter_nd scatter_nd_add scatter_reduce select_scatter shard_index slice_scatter
    take""",
    tensor_methods="fill_diagonal_tensor",
)
defer(
    "paddle.tensor.sets",
    "argwhere bincount bucketize isin unique unique_consecutive",
    "searchsorted",
)
defer(
    "paddle.tensor.special",
    """__lshift__ __rlshift__ __rrshift__ __rshift__ acosh asinh atanh bitwise_left_shift
    bitwise_right_shift copysign deg2rad erfinv fmax fmin heaviside hypot increment isneginf
    isposinf logaddexp logit nan_to_num rad2deg signbit sinc softmax stanh""",
    "positive",
)
defer(
    "paddle.tensor.statistics",
    """cummax cummin cumulative_trapezoid diff kthvalue logcumsumexp median mode msort nanmean
    nanmedian nanquantile nansum quantile renorm trapezoid""",
)
defer(
    "paddle.tensor.transcendental",
    "digamma gammainc gammaincc gammaln i0 i0e i1 i1e multigammaln polygamma",
)
defer(
    "paddle.tensor.windows",
    functions="bartlett_window blackman_window hamming_window hann_window kaiser_window",
)
