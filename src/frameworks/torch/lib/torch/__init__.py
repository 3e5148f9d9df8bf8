"""PyTorch's API, as a thin layer over the primitives of `_tensor`.

Each family of functions has a file in `torch._families`, and publishes its own names here.
"""

import sys as _sys

import _torch  # noqa: F401

from torch import _api, _casts, _families, _settings, autograd, torch_version, version  # noqa: F401

__version__ = torch_version.TorchVersion(version.__version__)

_LOADED_ON_DEMAND = """_C _dynamo accelerator amp backends compiler cpu cuda distributed
    distributions fft func fx hub jit library linalg mps nn onnx optim overrides random
    serialization special testing utils xpu""".split()
__getattr__ = _api.loader(_LOADED_ON_DEMAND)
_api.defer("torch.compiler", functions="compile")
_api.defer(
    "torch.compiler.symbolic",
    functions="""_assert _assert_async _check _check_index _check_value cond sym_float sym_int
    sym_max sym_min""",
)
_api.defer("torch._ops", functions="ops")
_api.defer("torch.serialization", functions="load save")
_api.defer("torch._tensor", tensor_methods="__reduce_ex__ _from_elements")
_api.defer(
    "torch.amp",
    functions="""GradScaler autocast get_autocast_cpu_dtype get_autocast_dtype
    get_autocast_gpu_dtype is_autocast_cache_enabled is_autocast_cpu_enabled is_autocast_enabled""",
)
_api.defer("torch.storage", functions="UntypedStorage")
_api.defer("torch._printing", functions="set_printoptions")
_api.defer(
    "torch._switches",
    functions="""are_deterministic_algorithms_enabled get_deterministic_debug_mode
    get_float32_matmul_precision get_num_interop_threads get_num_threads
    is_deterministic_algorithms_warn_only_enabled set_deterministic_debug_mode
    set_float32_matmul_precision set_flush_denormal set_num_interop_threads set_num_threads
    use_deterministic_algorithms""",
)
_api.defer("torch.nn.utils.norms", functions="_weight_norm norm_except_dim")
_api.defer(
    "torch.nn.functional.native",
    methods="hardshrink prelu relu relu_",
    functions="""adaptive_avg_pool1d alpha_dropout alpha_dropout_ avg_pool1d batch_norm bilinear
    celu celu_ channel_shuffle constant_pad_nd conv1d conv2d conv3d conv_transpose1d
    conv_transpose2d conv_transpose3d cosine_similarity dropout dropout_ embedding
    feature_alpha_dropout feature_alpha_dropout_ feature_dropout feature_dropout_ group_norm
    instance_norm layer_norm max_pool1d max_pool2d max_pool3d pairwise_distance pdist
    pixel_shuffle pixel_unshuffle rms_norm rrelu rrelu_ selu selu_ threshold threshold_""",
)

if "numpy" in _sys.modules:  # Otherwise NumPy does this itself.
    __import__("numpy._delegated")
