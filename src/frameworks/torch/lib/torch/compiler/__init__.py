"""`torch.compile`, and what steers it. Sotto's tracer does the capturing, whatever the back end."""

from __future__ import annotations

import _capture

from torch import _dynamo
from torch._api import Any, function, refuse
from torch._dynamo import (  # noqa: F401
    allow_in_graph,
    assume_constant_result,
    list_backends,
    reset,
    set_stance,
)

disable = _dynamo.disable

_MODES = ("default", "lite", "max-autotune", "max-autotune-no-cudagraphs", "reduce-overhead")
# Inductor's own options change only how a graph runs. These are Dynamo's.
_OPTIONS_OF_DYNAMO = ("guard_filter_fn", "use_aoti")


def _is_switched_off() -> bool:
    environ = __import__("os").environ
    return "1" in (environ.get("TORCHDYNAMO_DISABLE"), environ.get("TORCH_COMPILE_DISABLE"))


@function
def compile(
    model: Any = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: Any = None,
    mode: str | None = None,
    options: dict[str, Any] | None = None,
    name: str | None = None,
    disable: bool = False,
    recompile_limit: int | None = None,
    isolate_recompiles: bool = False,
    dynamic_shapes: Any = None,
) -> Any:
    if mode is not None and options is not None:
        raise RuntimeError("compile: give either a mode or options, not both")
    if backend in (None, "inductor") and mode is not None and mode not in _MODES:
        raise RuntimeError(f"compile: the mode must be one of {_MODES}, not {mode!r}")
    _dynamo.check_backend(backend)
    refuse("torch.compile", mode=callable(backend) and mode, options=callable(backend) and options)
    refuse("torch.compile", isolate_recompiles=isolate_recompiles, dynamic_shapes=dynamic_shapes)
    refuse("torch.compile", **{it: it in (options or ()) for it in _OPTIONS_OF_DYNAMO})

    def decorate(model: Any) -> Any:
        if disable or _capture.in_trace() or _is_switched_off():
            return model
        own = backend if callable(backend) else None
        return _dynamo.eval_frame.compiled(model, bool(fullgraph), dynamic, recompile_limit, own)

    return decorate if model is None else decorate(model)


def is_compiling() -> bool:
    return _capture.in_trace()


def is_dynamo_compiling() -> bool:
    return _capture.in_trace()


def is_exporting() -> bool:
    return False


def get_default_backend() -> str:
    return "inductor"


def cudagraph_mark_step_begin() -> None:
    """There are no CUDA graphs to tell."""
