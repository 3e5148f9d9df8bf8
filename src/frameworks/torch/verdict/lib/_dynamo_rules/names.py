"""The library's functions and classes, by what Dynamo does with a call of one.

A name also stands for all that lies under it, unless a longer one says otherwise. Any function
that is directly in one of `OP_HOMES` is an op (see `ops.py`). All else is unknown.
"""

from __future__ import annotations

from _dynamo_rules import reasons


def words(text: str) -> frozenset[str]:
    """A word that ends in a colon is where the names after it lie."""
    names, home = [], ""
    for word in text.split():
        if word.endswith(":"):
            home = word[:-1] + "."
        else:
            names.append(home + word)
    return frozenset(names)


PASSES, OP = "passes", "op"

_NAMES = {
    # Dynamo follows these, or works out the answer while it compiles.
    PASSES: """
        abs all any ascii bin bool bytearray bytes callable chr classmethod complex delattr dict
        dict_items dict_keys dict_values divmod enumerate filter float format frozenset generator
        getattr hasattr hash hex int isinstance issubclass iter len list map mappingproxy max min
        next object oct ord pow range repr reversed round set setattr slice sorted staticmethod str
        sum tuple type wrapper_descriptor zip
        abc collections contextlib copy dataclasses enum functools heapq itertools math numbers
        operator typing typing_extensions warnings.catch_warnings
        weakref: ref ReferenceType proxy WeakKeyDictionary
        types: SimpleNamespace MappingProxyType
        re: Match Pattern compile escape findall fullmatch match search split sub
        os: fspath getenv _Environ.get path.basename path.dirname path.join path.splitext
        sys: exc_info getrecursionlimit intern
        inspect: BoundArguments Parameter Signature getfullargspec isclass isfunction isgenerator
            ismethod ismodule signature
        numpy: finfo iinfo
        Tensor: __len__ dim dim_order element_size get_device is_complex is_contiguous
            is_floating_point ndimension nelement numel size stride
        torch: Size device finfo iinfo is_complex is_floating_point is_tensor numel
            broadcast_shapes promote_types get_default_dtype set_default_dtype set_printoptions
            enable_grad inference_mode is_grad_enabled no_grad set_grad_enabled
            autocast get_autocast_dtype is_autocast_cpu_enabled is_autocast_enabled
            are_deterministic_algorithms_enabled set_float32_matmul_precision
            use_deterministic_algorithms compile distributions nn overrides return_types
            _C._log_api_usage_once
            _C._get_tracing_state accelerator.is_available backends.mps.is_available
            onnx.is_in_onnx_export utils._pytree xpu.is_available
            amp.autocast cpu.amp.autocast_mode.autocast cuda.amp.autocast
            cuda.empty_cache cuda.is_available
            cuda.is_initialized func.functional_call
            autograd.Function autograd.profiler.record_function profiler.record_function
        torch.nn.functional: has_torch_function has_torch_function_variadic
        torch.jit: annotate is_scripting is_tracing
        torch.compiler: is_compiling is_dynamo_compiling is_exporting
        torch._dynamo: is_compiling mark_static
        torch.distributed: is_available distributed_c10d.is_available
        torch.distributed.distributed_c10d: get_rank get_world_size is_initialized""",
    reasons.OUTPUT: "compile dir exec globals input memoryview open print property",
    reasons.LOGGING: "logging",
    reasons.SKIPPED: """
        __import__ bisect gc hashlib importlib io json method random time traceback warnings
        capture.fall_back inspect.currentframe inspect.stack weakref.WeakValueDictionary
        contextlib: redirect_stderr redirect_stdout
        functools: cache lru_cache
        os: cpu_count getcwd getpid path.exists
        sys: _getframe exit getsizeof
        Tensor: storage untyped_storage
        torch: Generator get_rng_state manual_seed random set_rng_state load save cholesky qr
            set_num_threads typename compiler hub optim testing utils.data jit.isinstance
            GradScaler amp.GradScaler cuda.amp.GradScaler distributions.kl_divergence
            utils.checkpoint.checkpoint_sequential
        torch.autograd: Variable backward detect_anomaly graph set_detect_anomaly
        torch.distributed.distributed_c10d: all_gather_object barrier broadcast reduce
        torch._dynamo: config graph_break mark_dynamic maybe_mark_dynamic
        torch.nn.utils.rnn: pack_padded_sequence pack_sequence pad_packed_sequence""",
    reasons.CONTEXT: "functools.cached_property.__get__ torch.device.__enter__",
    reasons.AUTOGRAD: "Tensor: backward retain_grad torch.autograd: functional grad",
    reasons.MUTATION: """torch.nn.Parameter.__deepcopy__
        Tensor: __deepcopy__ random_ resize_ resize_as_ share_memory_""",
    reasons.DATA: """
        Tensor: __complex__ __contains__ allclose corrcoef cov equal is_nonzero
        torch: allclose corrcoef cov equal is_nonzero linalg.lstsq nn.init.trunc_normal_
        torch.nn.functional: ctc_loss gaussian_nll_loss
        numpy: allclose array_equal array_equiv""",
    reasons.BRANCH: "numpy: generic.__bool__ ndarray.__bool__",
    reasons.LOST_SYMBOL: "numpy.pad",
    reasons.NON_TENSOR: """
        Tensor: is_inference is_pinned is_same_size is_set_to is_shared is_signed storage_offset
        torch: can_cast cuda.device_count get_default_device get_float32_matmul_precision
            get_num_threads initial_seed is_inference_mode_enabled nn.Module.load_state_dict
            result_type
        numpy: isscalar ndim shape size""",
    reasons.HOOK: """torch.utils.hooks
        torch.nn.Module: register_backward_hook register_forward_hook register_forward_pre_hook
            register_full_backward_hook register_full_backward_pre_hook""",
    reasons.PARAMETER: "torch.nn.utils: remove_weight_norm spectral_norm weight_norm",
}
OUTCOMES = {name: outcome for outcome, names in _NAMES.items() for name in words(names)}

OP_HOMES = words("Tensor torch torch: fft linalg nn.functional signal.windows special")
ARRAY_HOMES = words("numpy numpy: fft generic linalg ndarray")

# What PyTorch has its own version of, among NumPy's functions and the methods of its arrays.
ARRAY_OPS = words("""
    abs absolute add all amax amin angle any append arange arccos arccosh arcsin arcsinh arctan
    arctan2 arctanh argmax argmin argsort argwhere around array array_split asarray
    ascontiguousarray astype atleast_1d atleast_2d atleast_3d average bincount bitwise_and
    bitwise_or bitwise_xor blackman bool bool_ broadcast_to cbrt ceil clip column_stack
    concatenate conj convolve copy cos cosh count_nonzero cross cumprod cumsum deg2rad degrees
    det diag diagonal diff divide dot dstack eigh einsum empty empty_like equal exp exp2
    expand_dims expm1 eye fabs fft fft2 fftshift fill flatnonzero flatten flip fliplr flipud
    float16 float32 float64 floor floor_divide full full_like greater greater_equal hamming
    hanning histogram hstack hypot identity ifft int16 int32 int64 int8 inv invert irfft isclose
    isfinite isinf isnan kron less less_equal linspace log log10 log1p log2 logical_and
    logical_not logical_or logical_xor logspace matmul max maximum mean median meshgrid min
    minimum mod moveaxis multiply nan_to_num negative nonzero norm not_equal ones ones_like
    outer percentile pinv power prod quantile rad2deg radians ravel reciprocal remainder repeat
    reshape rfft rint roll rot90 round searchsorted sign sin sinh solve sort split sqrt square
    squeeze stack std subtract sum svd swapaxes take take_along_axis tan tanh tensordot tile
    trace transpose tri tril tril_indices triu triu_indices true_divide trunc uint8 unique var
    vstack where zeros zeros_like""")


def outcome_of(name: str) -> object:
    """PASSES, OP, a Reason, or None."""
    home = name.rpartition(".")[0]
    if name not in OUTCOMES and (home in OP_HOMES or home in ARRAY_HOMES):
        return OP
    while name and name not in OUTCOMES:
        name = name.rpartition(".")[0]
    return OUTCOMES.get(name)
