"""Paddle's API, as a thin layer over the primitives of `_tensor`.

Each family of functions has a file in `paddle.tensor`, and publishes its own names here.
"""

import sys as _sys

import _os
import _paddle  # noqa: F401

import paddle.tensor  # noqa: F401
from paddle import _api, autograd, base, device, framework  # noqa: F401

__version__ = "3.3.1"

_LOADED_ON_DEMAND = """_C_ops _legacy_C_ops amp callbacks common_ops_import distributed distribution
    fft geometric hapi incubate io jit linalg metric nn optimizer regularizer signal static utils
    version vision""".split()
__getattr__ = _api.loader(_LOADED_ON_DEMAND)
_api.defer("paddle.distributed.parallel", functions="DataParallel")
_api.defer(
    "paddle._checkpoints", functions="MmapStorage async_save clear_async_save_task_queue load save"
)
_api.defer(
    "paddle.amp",
    functions="""autocast get_autocast_cpu_dtype get_autocast_dtype get_autocast_gpu_dtype
    is_autocast_enabled""",
)
_api.defer("paddle.hapi.model", functions="Model")
_api.defer("paddle.hapi.sizes", functions="flops summary")
_api.defer("paddle.io.samplers", functions="batch")
_api.defer("paddle.nn", functions="create_parameter")
_api.defer("paddle.base.flags", functions="get_flags set_flags")
_api.defer("paddle.tensor.printing", functions="set_printoptions")

# `os` is slow to load, but once it is loaded the program may have changed the variables there.
_variables = _sys.modules["os"].environ if "os" in _sys.modules else _os.environment()
if [each for each in _variables if each.startswith("FLAGS_")]:
    __import__("paddle.base.flags", fromlist=["*"]).read_environment(__import__("os").environ)
