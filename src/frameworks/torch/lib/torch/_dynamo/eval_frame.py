"""What `torch.compile` makes of a function, a module or a class."""

from __future__ import annotations

import _capture
import _dynamo
import _sotto

from torch._api import Any
from torch._dynamo.scopes import named_after
from torch.nn import Module


def _name_of(fn: Any) -> str:
    """For the table of `sotto check`."""
    owner = fn.__self__ if type(fn) is _sotto.MethodType and fn.__name__ == "__call__" else fn
    if isinstance(owner, Module):
        return f"{type(owner).__name__}.forward"
    return getattr(fn, "__name__", type(fn).__name__)


def in_frame(fn: Any) -> Any:
    """As in PyTorch, all callables that are not the program's own share this frame's cache."""

    def compiled(*args: Any, **kwargs: Any) -> Any:
        return fn(*args, **kwargs)

    return compiled


WRAPPER = in_frame(None).__code__


def _is_programs(fn: Any) -> bool:
    if type(fn) is _sotto.MethodType:
        fn = fn.__func__
    return _dynamo.is_programs(fn if type(fn) is _sotto.FunctionType else type(fn).__call__)


def _captured(
    fn: Any, fullgraph: bool, dynamic: bool | None, limit: int | None, backend: Any
) -> Any:
    while isinstance(fn, _capture.Captured):
        fn = fn.__wrapped__
    if not callable(fn):
        raise TypeError(f"cannot compile a '{type(fn).__name__}' object, which is not callable")
    if fullgraph:
        _dynamo.judge_strict()
    framed = fn if _is_programs(fn) else in_frame(fn)
    if framed is not fn:
        framed.__qualname__ = _name_of(fn)
    captured = named_after(fn, _capture.Captured(framed))
    captured._fullgraph, captured._dynamic, captured._recompile_limit = fullgraph, dynamic, limit
    captured._backend, captured._obeys_switch = backend, True
    captured._torchdynamo_orig_callable = fn
    return captured


class _ModuleCall:
    """Compiles `forward` itself, so that each class has a cache, while a call comes to no more."""

    def __init__(self, module: Module, *options: Any) -> None:
        self.module, self.options = module, options
        self.forward = self.whole = None
        if self._is_plain():
            self.forward = _captured(module.forward, *options)

    def _is_plain(self) -> bool:
        module = self.module
        return (
            type(module).__call__ is Module.__call__
            and not module._has_hooks()
            and _is_programs(module.forward)
        )

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if _capture.in_trace():
            return self.module(*args, **kwargs)
        if not self._is_plain():
            self.whole = self.whole or _captured(self.module.__call__, *self.options)
            return self.whole(*args, **kwargs)
        if self.forward is None or self.forward.__wrapped__ != self.module.forward:
            self.forward = _captured(self.module.forward, *self.options)
        return self.forward(*args, **kwargs)

    def __reduce__(self) -> Any:
        return _ModuleCall, (self.module, *self.options)


class OptimizedModule(Module):
    """Has the module as its one child, `_orig_mod`, and passes attributes on to that."""

    def __init__(self, mod: Module, call: Any) -> None:
        super().__init__()
        del vars(self)["training"]
        self._modules["_orig_mod"], vars(self)["forward"] = mod, call

    def __getattr__(self, name: str) -> Any:
        if "_modules" not in vars(self):  # while it is being copied
            raise AttributeError(name)
        original = self._modules["_orig_mod"]
        return original if name == "_orig_mod" else getattr(original, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_orig_mod" or name in vars(self):
            super().__setattr__(name, value)
        else:
            setattr(self._orig_mod, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._orig_mod, name)

    def __bool__(self) -> bool:
        return bool(self._orig_mod)

    def __len__(self) -> int:
        return len(self._orig_mod)

    def __dir__(self) -> list[str]:
        return [*{*super().__dir__(), *dir(self._orig_mod)}]


def compiled(model: Any, *options: Any) -> Any:
    """The options are those of `_captured`."""
    if isinstance(model, Module):
        return OptimizedModule(model, _ModuleCall(model, *options))
    if isinstance(model, staticmethod):
        return staticmethod(compiled(model.__func__, *options))
    if isinstance(model, type):
        name = "forward" if issubclass(model, Module) else "__call__"
        setattr(model, name, _captured(getattr(model, name), *options))
        return model
    return _captured(model, *options)
