"""PyTorch's API, as a thin layer over the primitives of `_tensor`.

Each family of functions has a file in `torch._families`, and publishes its own names here.
"""

import _torch  # noqa: F401

from torch import _api, _families, _settings, autograd  # noqa: F401

__version__ = "2.16.0"

_LOADED_ON_DEMAND = """_C accelerator backends compiler cuda distributions fft fx hub jit library
    linalg mps nn onnx overrides special testing utils xpu""".split()
__getattr__ = _api.loader(_LOADED_ON_DEMAND)
_api.defer("torch.compiler", functions="compile")
_api.defer("torch._ops", functions="ops")
