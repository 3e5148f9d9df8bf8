"""Dynamo's options. Setting one that could change the verdict, and is not modelled, is refused."""

from __future__ import annotations

import os
import sys

import _dynamo
import _sotto

from torch._api import Any
from torch._dynamo.scopes import Scope

recompile_limit = cache_size_limit = 8
accumulated_recompile_limit = accumulated_cache_size_limit = 256
capture_scalar_outputs = os.environ.get("TORCHDYNAMO_CAPTURE_SCALAR_OUTPUTS") == "1"
capture_dynamic_output_shape_ops = (
    os.environ.get("TORCHDYNAMO_CAPTURE_DYNAMIC_OUTPUT_SHAPE_OPS") == "1"
)
assume_static_by_default = automatic_dynamic_shapes = True
error_on_recompile = False

# These change only what Dynamo says, or what it does about something that fails a check anyway.
verbose = suppress_errors = False
optimize_ddp = log_compilation_metrics = True

# These may be set only to what they are.
_FIXED = """allow_rnn allow_unspec_int_on_nn_module compiled_autograd disable specialize_float
    specialize_int trace_autograd_ops dynamic_shapes force_parameter_static_shapes guard_nn_modules
    fail_on_recompile_limit_hit inline_inbuilt_nn_modules trace_numpy""".split()
allow_rnn = allow_unspec_int_on_nn_module = compiled_autograd = disable = False
fail_on_recompile_limit_hit = specialize_float = specialize_int = trace_autograd_ops = False
dynamic_shapes = force_parameter_static_shapes = guard_nn_modules = True
inline_inbuilt_nn_modules = trace_numpy = True

_SYNONYMS = (
    ("recompile_limit", "cache_size_limit"),
    ("accumulated_recompile_limit", "accumulated_cache_size_limit"),
)


class _Options(_sotto.ModuleType):
    """Stands for this module, to see what is set."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_module, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("__") and (
            name not in globals() or (name in _FIXED and value != globals()[name])
        ):
            getattr(self, name)  # An option that Dynamo lacks too is the program's mistake.
            raise _sotto.unsupported(f"setting torch._dynamo.config.{name}")
        if name == "error_on_recompile" and value and not _dynamo.count_all():
            raise _sotto.unsupported(f"setting {name} after a call that Sotto did not judge")
        for synonym in next((pair for pair in _SYNONYMS if name in pair), (name,)):
            globals()[synonym] = value


def _swap(options: dict[str, Any]) -> dict[str, Any]:
    earlier = {name: getattr(_options, name) for name in options}
    for name, value in options.items():
        setattr(_options, name, value)
    return earlier


def patch(arg1: Any = None, arg2: Any = None, **kwargs: Any) -> Scope:
    return Scope(_swap, {arg1: arg2} if isinstance(arg1, str) else {**(arg1 or {}), **kwargs})


_module, _options = sys.modules[__name__], _Options(__name__)
sys.modules[__name__] = _options
