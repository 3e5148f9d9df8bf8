"""What programs use of Dynamo's own module: marks, switches and explicit breaks."""

from __future__ import annotations

import _capture
import _dynamo
import _sotto

from torch._api import Any, Tensor, refuse
from torch._dynamo import config, eval_frame, exc, testing  # noqa: F401
from torch._dynamo.backends import check_backend, list_backends  # noqa: F401
from torch._dynamo.eval_frame import OptimizedModule
from torch._dynamo.scopes import Scope, named_after
from torch.nn import Module

skip_frame = _capture.fall_back


def graph_break(msg: str = "") -> None:
    _capture.break_graph()


def is_compiling() -> bool:
    return _capture.in_trace()


def reset() -> None:
    _capture.clear_cache()


def disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    """A call of the result is one break, and all of it runs eagerly."""
    if fn is None:
        return lambda fn: disable(fn, recursive)
    if isinstance(fn, Module):
        return OptimizedModule(fn, disable(fn.__call__))
    if isinstance(fn, type):
        fn.__call__ = disable(fn.__call__)  # type: ignore[method-assign]
        return fn

    def disabled(*args: Any, **kwargs: Any) -> Any:
        return _dynamo.call_eagerly(lambda: fn(*args, **kwargs))

    return named_after(fn, disabled)


def _unseen(fn: Any, is_constant: bool) -> Any:
    """Dynamo does not look at its instructions. Sotto's tracer does, and calls it as it is."""
    if type(fn) is not _sotto.FunctionType:
        raise _sotto.unsupported(f"marking a {type(fn).__name__} for Dynamo")
    vars(fn)["_is_constant"] = is_constant
    return fn


def allow_in_graph(fn: Any) -> Any:
    if isinstance(fn, (list, tuple)):
        return [allow_in_graph(each) for each in fn]
    return _unseen(fn, False)


def assume_constant_result(fn: Any) -> Any:
    return _unseen(fn, True)


def _mark(t: Tensor, index: Any, *attributes: str) -> None:
    """As in PyTorch, a negative axis marks nothing."""
    axes = index if isinstance(index, (list, tuple)) else [index]
    for attribute in attributes:
        marked = vars(t).get(attribute, 0)
        for axis in axes:
            marked |= 1 << axis if axis >= 0 else 0
        setattr(t, attribute, marked)
    _capture.mark_axes(t, vars(t).get("_varying_axes", 0))


def mark_dynamic(t: Tensor, index: Any, *, min: Any = None, max: Any = None) -> None:
    refuse("mark_dynamic", min=min is not None, max=max is not None)
    _mark(t, index, "_varying_axes", "_dynamic_axes")


def maybe_mark_dynamic(t: Tensor, index: Any) -> None:
    _mark(t, index, "_varying_axes")


def mark_static(t: Tensor, index: Any = None) -> None:
    if not isinstance(t, Tensor):
        raise _sotto.unsupported("`mark_static` of a class")
    _mark(t, list(range(t.ndim)) if index is None else index, "_static_axes")


def mark_static_address(t: Tensor, guard: bool = False) -> None:
    """It is for CUDA graphs, unless the address is to be guarded."""
    refuse("mark_static_address", guard=guard)


def error_on_graph_break(error_on_graph_break: bool) -> Scope:
    return Scope(_dynamo.set_errors_on_break, bool(error_on_graph_break))


class set_stance(Scope):
    """It takes effect at once, and as a `with` or a decorator only for that long."""

    def __init__(
        self,
        stance: str = "default",
        *,
        skip_guard_eval_unsafe: bool = False,
        force_backend: Any = None,
    ) -> None:
        if stance not in ("default", "force_eager"):
            raise _sotto.unsupported(f"the stance {stance!r}")
        refuse("set_stance", skip_guard_eval_unsafe=skip_guard_eval_unsafe)
        refuse("set_stance", force_backend=callable(force_backend))
        check_backend(force_backend)
        super().__init__(_capture.set_switched_off, stance == "force_eager")
        super().__enter__()

    def __enter__(self) -> None:
        pass

    def __call__(self, function: Any) -> Any:
        self.__exit__()
        return Scope(self.swap, self.setting)(function)
