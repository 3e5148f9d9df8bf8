"""`Module`: a tree of parameters, buffers and submodules, with a `forward`.

As in PyTorch, a member is in one of the dicts `_parameters`, `_modules` and `_buffers`, and nowhere
else, so a program may write to those. The tables of hooks are made on first use.
"""

from __future__ import annotations

import _tensor
from _training.grad_mode import no_grad
from _training.layers import hook_table, joined

from torch._api import Any, Callable, DType, Iterator, Tensor
from torch._settings import CPU
from torch.nn.modules import state
from torch.nn.modules.hooks import call_with_hooks
from torch.nn.parameter import Parameter, _is_buffer
from torch.utils.hooks import RemovableHandle, register

_TABLES = ("_parameters", "_modules", "_buffers")


def _check_member(module: Module, table: str, name: str, value: Any, kind: type) -> None:
    if table not in vars(module):
        raise AttributeError(f"call super().__init__() before setting '{name}'")
    if not isinstance(name, str):
        raise TypeError(f"the name of a member must be a str, not {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f"{name!r} cannot be the name of a member")
    if name not in vars(module)[table] and hasattr(module, name):
        raise KeyError(f"attribute '{name}' already exists")
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"'{name}' must be a {kind.__name__} or None, not {type(value).__name__}")


def _make_room(module: Module, name: str, home: str) -> None:
    own = vars(module)
    if home not in own:
        raise AttributeError(f"call super().__init__() before setting '{name}'")
    for table in (own, *[own[each] for each in _TABLES if each != home]):
        if name in table:
            del table[name]


def _member(root: Module, target: str, kind: type) -> Any:
    path, _, name = target.rpartition(".")
    found = getattr(root.get_submodule(path), name)
    if not isinstance(found, kind):
        raise AttributeError(f"'{name}' is not a {kind.__name__}")
    return found


def _addindent(text: str, spaces: int) -> str:
    return text.replace("\n", "\n" + " " * spaces)


class Module:
    _version = 1
    call_super_init = False

    training: bool
    _parameters: dict[str, Any]
    _modules: dict[str, Any]
    _buffers: dict[str, Any]
    _hook_tables: dict[str, Any] | None

    _forward_pre_hooks = hook_table("before")
    _forward_pre_hooks_with_kwargs = hook_table("before with kwargs")
    _forward_hooks = hook_table("after")
    _forward_hooks_with_kwargs = hook_table("after with kwargs")
    _forward_hooks_always_called = hook_table("after always")
    _backward_pre_hooks = hook_table("before backward")
    _backward_hooks = hook_table("after backward")
    _older_backward_hooks = hook_table("last step")
    _state_dict_pre_hooks = hook_table("before saving")
    _state_dict_hooks = hook_table("after saving")
    _load_state_dict_pre_hooks = hook_table("before loading")
    _load_state_dict_post_hooks = hook_table("after loading")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(f"{type(self).__name__}.__init__() takes no such arguments")
        vars(self).update(
            training=True,
            _parameters={},
            _buffers={},
            _non_persistent_buffers_set=set(),
            _modules={},
            _hook_tables=None,  # a call that finds None here needs no other guard
        )
        if self.call_super_init:
            super().__init__(*args, **kwargs)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A file has each table of hooks as an attribute."""
        vars(self).update({"_hook_tables": None, **state})
        for name in state:
            if isinstance(vars(Module).get(name), property) and vars(self).pop(name):
                setattr(self, name, state[name])

    # Calls.

    def forward(self, *input: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._hook_tables is None and _everyone is None:
            return self.forward(*args, **kwargs)
        owners = [each for each in (_everyone, self) if each is not None and each._hook_tables]
        return call_with_hooks(self, owners, args, kwargs)

    _call_impl = _wrapped_call_impl = __call__

    def _has_hooks(self) -> bool:
        return self._hook_tables is not None or _everyone is not None

    def compile(self, *args: Any, **kwargs: Any) -> None:
        vars(self)["forward"] = __import__("torch").compile(self.forward, *args, **kwargs)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        flag = self._forward_pre_hooks_with_kwargs, with_kwargs
        return register(self._forward_pre_hooks, hook, prepend, flag)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        keywords = self._forward_hooks_with_kwargs, with_kwargs
        always = self._forward_hooks_always_called, always_call
        return register(self._forward_hooks, hook, prepend, keywords, always)

    def register_full_backward_pre_hook(self, hook: Any, prepend: bool = False) -> RemovableHandle:
        return register(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(self, hook: Any, prepend: bool = False) -> RemovableHandle:
        return register(self._backward_hooks, hook, prepend)

    def register_backward_hook(self, hook: Any) -> RemovableHandle:
        return register(self._older_backward_hooks, hook)

    # Members.

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        if isinstance(value, Parameter) or name in own.get("_parameters", ()):
            _make_room(self, name, "_parameters")
            self.register_parameter(name, value)
        elif isinstance(value, Module) or name in own.get("_modules", ()):
            if value is not None and not isinstance(value, Module):
                raise TypeError(f"'{name}' must be a Module or None, not {type(value).__name__}")
            _make_room(self, name, "_modules")
            self._modules[name] = value
        elif _is_buffer(value):
            self.register_buffer(name, value, value.persistent)
        elif name in own.get("_buffers", ()):
            if value is not None and not isinstance(value, Tensor):
                raise TypeError(f"'{name}' must be a Tensor or None, not {type(value).__name__}")
            self._buffers[name] = value
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        for table in _TABLES:
            if name in vars(self).get(table, ()):
                return vars(self)[table][name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    __sotto_members__ = __getattr__  # which the interpreter then need not call

    def __delattr__(self, name: str) -> None:
        for table in _TABLES:
            if name in vars(self)[table]:
                del vars(self)[table][name]
                self._non_persistent_buffers_set.discard(name)
                return
        super().__delattr__(name)

    def __dir__(self) -> list[str]:
        names = [name for table in _TABLES for name in vars(self)[table] if not name[0].isdigit()]
        return [*dir(type(self)), *vars(self), *names]

    def register_parameter(self, name: str, param: Tensor | None) -> None:
        _check_member(self, "_parameters", name, param, Parameter)
        if param is not None and not param.is_leaf:
            raise ValueError(f"parameter '{name}' must be a leaf")
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        _check_member(self, "_buffers", name, tensor, Tensor)
        self._buffers[name] = tensor
        transient = self._non_persistent_buffers_set
        (transient.discard if persistent else transient.add)(name)

    def add_module(self, name: str, module: Module | None) -> None:
        _check_member(self, "_modules", name, module, Module)
        self._modules[name] = module

    register_module = add_module

    def get_submodule(self, target: str) -> Any:
        return _member(self, target, Module) if target else self

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        """With `strict`, it only replaces one that is there."""
        if not target or not isinstance(module, Module):
            raise ValueError(f"cannot put a {type(module).__name__} at {target!r}")
        path, _, name = target.rpartition(".")
        parent = self.get_submodule(path)
        if strict or hasattr(parent, name):
            _member(parent, name, Module)
        setattr(parent, name, module)

    def get_parameter(self, target: str) -> Tensor:
        return _member(self, target, Parameter)

    def get_buffer(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        buffers = self.get_submodule(path)._buffers
        if name not in buffers:
            raise AttributeError(f"'{name}' is not a buffer")
        return buffers[name]

    # Walking the tree. It is lazy, so that `next(self.parameters())` guards only what it reaches.

    def named_children(self) -> Iterator[tuple[str, Module]]:
        return self._named_members(lambda module: module._modules.items(), "", False)

    def named_modules(
        self, memo: set[Module] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        seen = set() if memo is None else memo
        if self in seen:
            return
        if remove_duplicate:
            seen.add(self)
        yield prefix, self
        for name, child in self._modules.items():
            if child is not None:
                yield from child.named_modules(seen, joined(prefix, name), remove_duplicate)

    def _named_members(
        self,
        get_members_fn: Any,
        prefix: str = "",
        recurse: bool = True,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Any]]:
        seen = set()
        for path, module in (
            self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        ):
            for name, member in get_members_fn(module):
                if member is not None and not (remove_duplicate and member in seen):
                    seen.add(member)
                    yield joined(path, name), member

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        options = prefix, recurse, remove_duplicate
        return self._named_members(lambda module: module._parameters.items(), *options)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        options = prefix, recurse, remove_duplicate
        return self._named_members(lambda module: module._buffers.items(), *options)

    def children(self) -> Iterator[Module]:
        return (child for _, child in self.named_children())

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def parameters(self, recurse: bool = True) -> Iterator[Tensor]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def apply(self, fn: Callable[[Module], object]) -> Module:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> Module:
        if not isinstance(mode, bool):
            raise ValueError(f"train: the mode must be a bool, not {type(mode).__name__}")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Module:
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Module:
        for parameter in self.parameters():
            parameter.requires_grad = requires_grad
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        for parameter in self.parameters():
            if set_to_none:
                parameter.grad = None
            elif parameter.grad is not None:
                parameter.grad = parameter.grad.detach().zero_()

    # Conversions.

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Module:
        """Parameters change in place, so that an optimizer still holds them."""
        for child in self.children() if recurse else ():
            child._apply(fn)
        with no_grad():
            for parameter in self._parameters.values():
                if parameter is not None and (changed := fn(parameter)) is not parameter:
                    grad, parameter.grad = parameter.grad, None
                    parameter.data = changed
                    parameter.grad = None if grad is None else fn(grad)
        for name, buffer in self._buffers.items():
            if buffer is not None and (changed := fn(buffer)) is not buffer:
                self._buffers[name] = changed
        return self

    def to(self, *args: Any, memory_format: Any = None, **kwargs: Any) -> Module:
        _tensor.fill((), None, 0).to(*args, **kwargs)  # which checks them
        for place in [getattr(each, "device", each) for each in (*args, *kwargs.values())]:
            if isinstance(place, (str, type(CPU))):
                self._apply(lambda x, to=place: x.to(to))  # type: ignore[misc]
        given = [getattr(each, "dtype", each) for each in (*args, *kwargs.values())]
        for dtype in [each for each in given if isinstance(each, _tensor.dtype)]:
            if not (dtype.is_floating_point or dtype.is_complex):
                raise TypeError(f"a module's dtype must be a float or complex, not {dtype}")
            self._apply(lambda x, to=dtype: x.to(to) if _is_inexact(x) else x)  # type: ignore[misc]
        if memory_format is not None:
            self._apply(lambda x: x.to(memory_format=memory_format) if x.ndim in (4, 5) else x)
        return self

    def to_empty(self, *, device: Any, recurse: bool = True) -> Module:
        return self._apply(lambda x: x.new_empty(x.shape, device=device), recurse)

    def cpu(self) -> Module:
        return self.to(CPU)

    def cuda(self, device: Any = None) -> Module:
        return self._apply(lambda x: x.to("cuda"))

    def type(self, dst_type: DType) -> Module:
        return self._apply(lambda x: x.type(dst_type))

    def float(self) -> Module:
        return _with_floats(self, "float32")

    def double(self) -> Module:
        return _with_floats(self, "float64")

    def half(self) -> Module:
        return _with_floats(self, "float16")

    def bfloat16(self) -> Module:
        return _with_floats(self, "bfloat16")

    # State.

    state_dict, _save_to_state_dict = state.state_dict, state.save_own
    load_state_dict, _load_from_state_dict = state.load_state_dict, state.load_own
    get_extra_state = set_extra_state = state.no_extra_state

    def register_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return register(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return register(self._state_dict_hooks, hook)

    _register_state_dict_hook = register_state_dict_post_hook

    def register_load_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return register(self._load_state_dict_pre_hooks, hook)

    def _register_load_state_dict_pre_hook(
        self, hook: Callable[..., Any], with_module: bool = False
    ) -> RemovableHandle:
        taking_module = hook if with_module else state.WithoutModule(hook)
        return register(self._load_state_dict_pre_hooks, taking_module)

    def register_load_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        return register(self._load_state_dict_post_hooks, hook)

    # Printing.

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        return described(self, [f"({name}): {child!r}" for name, child in self._modules.items()])


def described(module: Module, children: list[str]) -> str:
    extra = module.extra_repr()
    if not children and "\n" not in extra:
        return f"{module._get_name()}({extra})"
    body = "\n".join([extra, *children] if extra else children)
    return f"{module._get_name()}(\n  {_addindent(body, 2)}\n)"


def _is_inexact(x: Tensor) -> bool:
    return x.dtype.is_floating_point or x.dtype.is_complex


def _with_floats(module: Module, name: str) -> Module:
    return module._apply(lambda x: x.to(_tensor.dtype(name)) if x.dtype.is_floating_point else x)


_everyone: Module | None = None  # holds the hooks of all modules, once there is one


def _holder() -> Module:
    global _everyone
    _everyone = _everyone or Module()
    return _everyone


def register_module_forward_pre_hook(hook: Callable[..., Any]) -> RemovableHandle:
    return _holder().register_forward_pre_hook(hook)


def register_module_forward_hook(
    hook: Callable[..., Any], *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    return _holder().register_forward_hook(hook, with_kwargs=with_kwargs, always_call=always_call)


def register_module_full_backward_pre_hook(hook: Callable[..., Any]) -> RemovableHandle:
    return _holder().register_full_backward_pre_hook(hook)


def register_module_full_backward_hook(hook: Callable[..., Any]) -> RemovableHandle:
    return _holder().register_full_backward_hook(hook)
