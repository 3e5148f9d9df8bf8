"""Computing a module's tensor from others, each time that it is read."""

from __future__ import annotations

import contextlib

from _training.grad_mode import no_grad

from torch._api import Any, Iterator, Tensor
from torch.nn.modules.container import ModuleDict, ModuleList
from torch.nn.modules.module import Module
from torch.nn.parameter import Parameter

_cache: dict[tuple[Module, str], Tensor] | None = None


@contextlib.contextmanager
def cached() -> Iterator[None]:
    global _cache
    outer, _cache = _cache, {} if _cache is None else _cache
    try:
        yield
    finally:
        _cache = outer


def _inverted(modules: Any, value: Any, is_strict: bool) -> Any:
    with no_grad():
        for module in list(modules)[::-1]:
            if hasattr(module, "right_inverse"):
                with contextlib.suppress(*[] if is_strict else [NotImplementedError]):
                    value = module.right_inverse(value)
            elif is_strict:
                raise RuntimeError(f"{type(module).__name__} has no right_inverse")
    return value


def _check_same(old: Tensor, new: Tensor) -> None:
    if (old.dtype, old.shape) != (new.dtype, new.shape):
        raise ValueError(f"without `unsafe`, {old.dtype} {old.shape} cannot become {new.shape}")


class ParametrizationList(ModuleList):
    """Holds the tensor `original`, or else `original0`, `original1` and so on."""

    def __init__(self, modules: Any, original: Tensor, unsafe: bool = False) -> None:
        super().__init__(modules)
        before, parts = original.detach(), _inverted(self, original, False)
        self.unsafe, self.is_tensor = unsafe, isinstance(parts, Tensor)
        self.ntensors = 1 if self.is_tensor else len(parts)
        is_learnt = isinstance(original, Parameter)
        if self.is_tensor:
            original.data, parts = parts, [original]
        elif is_learnt:
            parts = [Parameter(part, original.requires_grad) for part in parts]
        for name, part in zip(self._names(), parts, strict=True):
            (self.register_parameter if is_learnt else self.register_buffer)(name, part)
        if not unsafe:
            _check_same(before, self())

    def _names(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{i}" for i in range(self.ntensors)]

    def right_inverse(self, value: Tensor) -> None:
        parts = _inverted(self, value, True)
        for name, part in zip(self._names(), [parts] if self.is_tensor else parts, strict=True):
            getattr(self, name).data = part

    def forward(self) -> Tensor:
        first, *others = self
        x = first(*[getattr(self, name) for name in self._names()])
        for module in others:
            x = module(x)
        return x


def _computed(name: str) -> property:
    def read(module: Module) -> Tensor:
        if _cache is None:
            return module.parametrizations[name]()
        if (module, name) not in _cache:
            _cache[module, name] = module.parametrizations[name]()
        return _cache[module, name]

    return property(read, lambda module, value: module.parametrizations[name].right_inverse(value))


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    lists = module._modules.get("parametrizations") or ()
    return bool(lists) if tensor_name is None else tensor_name in lists


def type_before_parametrizations(module: Module) -> type:
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def register_parametrization(
    module: Module, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> Module:
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            _check_same(value := getattr(module, tensor_name), parametrization(value))
        module.parametrizations[tensor_name].append(parametrization)
        return module
    if tensor_name not in module._parameters and tensor_name not in module._buffers:
        raise ValueError(f"{type(module).__name__} has no parameter or buffer '{tensor_name}'")
    steps = ParametrizationList([parametrization], getattr(module, tensor_name), unsafe)
    delattr(module, tensor_name)
    if not is_parametrized(module):
        module.__class__ = type(f"Parametrized{type(module).__name__}", (type(module),), {})
        module.parametrizations = ModuleDict()
    setattr(type(module), tensor_name, _computed(tensor_name))
    module.parametrizations[tensor_name] = steps
    return module


def remove_parametrizations(
    module: Module, tensor_name: str, leave_parametrized: bool = True
) -> Module:
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{type(module).__name__} has no parametrization of '{tensor_name}'")
    steps = module.parametrizations[tensor_name]
    if steps.is_tensor:
        kept = steps.original
        if leave_parametrized:
            kept.data = steps().detach()
    elif not leave_parametrized:
        raise ValueError(f"'{tensor_name}' has several originals, so it must stay as computed")
    else:
        kept = Parameter(kept) if (kept := steps()).requires_grad else kept
    delattr(type(module), tensor_name)
    del module.parametrizations[tensor_name]
    is_learnt = isinstance(kept, Parameter)
    (module.register_parameter if is_learnt else module.register_buffer)(tensor_name, kept)
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = type(module).__bases__[0]
    return module
