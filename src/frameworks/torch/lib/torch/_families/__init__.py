"""Functions of tensors, a file for each family. Importing one publishes it (see `torch._api`)."""

from torch._api import defer
from torch._families import (  # noqa: F401
    arithmetic,
    attributes,
    creation,
    foreach,
    indexing,
    inplace,
    logic,
    products,
    random,
    reduction,
    shapes,
)

# The families that most programs do without.
defer(
    "torch._families.arranging",
    """cross diag diag_embed diagflat diagonal diagonal_scatter dist dsplit fliplr flipud hsplit
    inner kron rot90 select_scatter slice_scatter tensor_split trace vdot vsplit""",
    """atleast_1d atleast_2d atleast_3d block_diag broadcast_shapes broadcast_tensors cartesian_prod
    cdist column_stack combinations dstack hstack pdist row_stack tensordot tril_indices
    triu_indices unravel_index vander vstack""",
    "unfold",
)
defer(
    "torch._families.complex",
    "adjoint angle conj conj_physical isreal resolve_conj resolve_neg sgn",
    "complex imag polar real view_as_complex view_as_real",
    "sgn_",
)
defer(
    "torch._families.elementary",
    """__lshift__ __rshift__ acosh acosh_ arccosh arccosh_ arcsinh arcsinh_ arctanh arctanh_ asinh
    asinh_ atanh atanh_ bitwise_left_shift bitwise_right_shift copysign deg2rad deg2rad_ digamma
    erfc erfc_ erfinv exp2 exp2_ float_power fmax fmin frexp gcd gcd_ heaviside hypot i0 i0_ igamma
    igammac isneginf isposinf lcm lcm_ ldexp ldexp_ lgamma logaddexp logaddexp2 logit logit_
    mvlgamma nan_to_num nextafter polygamma rad2deg rad2deg_ signbit sinc sinc_ xlogy xlogy_""",
    tensor_methods="""__ilshift__ __irshift__ __rlshift__ __rrshift__ copysign_ digamma_ erfinv_
    float_power_ heaviside_ hypot_ igamma_ igammac_ lgamma_ mvlgamma_ nextafter_ polygamma_""",
)
defer(
    "torch._families.matrices",
    """cholesky_inverse cholesky_solve corrcoef cov det inverse logdet matrix_exp matrix_power
    pinverse slogdet svd""",
    "lu_unpack",
)
defer(
    "torch._families.memory",
    "as_strided as_strided_",
    "empty_strided",
    """_base _is_view data_ptr dim_order is_set_to new_empty_strided set_ storage_offset stride
    untyped_storage""",
)
defer(
    "torch._families.sampling",
    functions="_sample_dirichlet _standard_gamma binomial poisson",
    tensor_methods="cauchy_ geometric_ log_normal_",
)
defer(
    "torch._families.sets",
    "argwhere bincount histc histogram unique unique_consecutive",
    "bucketize isin searchsorted",
)
defer(
    "torch._families.signals",
    "istft stft",
    "bartlett_window blackman_window hamming_window hann_window kaiser_window",
)
defer(
    "torch._families.statistics",
    """aminmax cummax cummin diff kthvalue logcumsumexp median mode msort nanmean nanmedian
    nanquantile nansum quantile renorm""",
    "cumulative_trapezoid trapezoid trapz",
    "renorm_",
)
defer(
    "torch._families.older",
    functions="""BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor
    IntTensor LongTensor ShortTensor range set_default_tensor_type typename""",
    tensor_methods="__copy__ apply_ pin_memory",
)
