"""Modules that take a size from their first input."""

from __future__ import annotations

import _tensor

from torch._api import Any, DType, Shape, Tensor
from torch._settings import require_cpu
from torch.nn.modules import batchnorm, conv, linear
from torch.nn.parameter import Buffer, Parameter

_USABLE = """_becomes _is_buffer cpu data device double dtype float grad half is_floating_point
is_leaf materialize persistent requires_grad requires_grad_ to""".split()


class UninitializedTensorMixin:
    _becomes: type

    def __new__(
        cls, requires_grad: bool | None = None, device: Any = None, dtype: DType = None
    ) -> Any:
        require_cpu(device)
        self = Tensor.__new__(cls, _tensor.fill([0], dtype, 0))
        self.requires_grad = issubclass(cls, Parameter) if requires_grad is None else requires_grad
        return self

    def __getattribute__(self, name: str) -> Any:
        if name not in _USABLE and not name.startswith("__") and hasattr(Tensor, name):
            raise ValueError(f"a tensor has no `{name}` until its lazy module is first called")
        return super().__getattribute__(name)

    def materialize(self: Any, shape: Shape, device: Any = None, dtype: DType = None) -> None:
        require_cpu(device)
        self.__class__ = self._becomes
        self.data = _tensor.fill(shape, dtype or self.dtype, 0)

    def to(self: Any, *args: Any, **kwargs: Any) -> Any:
        """In place, so that a buffer stays what it is."""
        self.data = Tensor.detach(self).to(*args, **kwargs)
        return self

    def __deepcopy__(self: Any, memo: dict[int, object]) -> Any:
        return type(self)(self.requires_grad, None, self.dtype)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    _becomes = Parameter


class UninitializedBuffer(UninitializedTensorMixin, Buffer):
    _becomes, persistent = Buffer, True


def is_lazy(param: Any) -> bool:
    return isinstance(param, UninitializedTensorMixin)


def _pending(module: Any) -> dict[str, Any]:
    return {name: x for name, x in (module._parameters | module._buffers).items() if is_lazy(x)}


def _before_loading(module: Any, state: dict[str, Any], prefix: str, *others: Any) -> None:
    for name, tensor in _pending(module).items():
        if prefix + name in state:
            tensor.materialize(state[prefix + name].shape)


def _before_first_call(module: Any, args: Any, kwargs: dict[str, Any]) -> None:
    module.initialize_parameters(*args, **kwargs)
    if _pending(module):
        raise RuntimeError(f"{type(module).__name__} has not been fully initialized")
    vars(module).pop("_initialize_hook").remove()
    vars(module).pop("_load_hook").remove()
    if module.cls_to_become is not None:
        module.__class__ = module.cls_to_become


class LazyModuleMixin:
    cls_to_become: Any = None

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._load_hook = self.register_load_state_dict_pre_hook(_before_loading)
        self._initialize_hook = self.register_forward_pre_hook(_before_first_call, with_kwargs=True)

    def has_uninitialized_params(self) -> bool:
        return bool(_pending(self))


class _Lazy(LazyModuleMixin):
    """Takes the arguments of the module that it becomes, but for the first."""

    def __init_subclass__(cls, size: str = "", axis: int = 0, **options: Any) -> None:
        super().__init_subclass__(**options)
        if size:
            cls.cls_to_become, cls._size = cls.__bases__[1], (size, axis)

    _size: tuple[str, int]  # the first argument, and the axis of an input that has it

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, *args, **kwargs)
        self._arguments = args, kwargs
        for name, x in (self._parameters | self._buffers).items():
            if x is not None and x.ndim:
                kind = UninitializedParameter if isinstance(x, Parameter) else UninitializedBuffer
                setattr(self, name, kind(dtype=x.dtype))

    def initialize_parameters(self: Any, input: Tensor, *others: Any, **named: Any) -> None:
        (attribute, axis), (args, kwargs) = self._size, vars(self).pop("_arguments")
        setattr(self, attribute, input.shape[axis])
        model = self.cls_to_become(input.shape[axis], *args, **kwargs)
        for name, tensor in _pending(self).items():
            tensor.materialize(getattr(model, name).shape)
            tensor.detach().copy_(getattr(model, name).detach())


# fmt: off
class LazyLinear(_Lazy, linear.Linear, size="in_features", axis=-1): ...
class LazyConv1d(_Lazy, conv.Conv1d, size="in_channels", axis=-2): ...
class LazyConv2d(_Lazy, conv.Conv2d, size="in_channels", axis=-3): ...
class LazyConv3d(_Lazy, conv.Conv3d, size="in_channels", axis=-4): ...
class LazyConvTranspose1d(_Lazy, conv.ConvTranspose1d, size="in_channels", axis=-2): ...
class LazyConvTranspose2d(_Lazy, conv.ConvTranspose2d, size="in_channels", axis=-3): ...
class LazyConvTranspose3d(_Lazy, conv.ConvTranspose3d, size="in_channels", axis=-4): ...
class LazyBatchNorm1d(_Lazy, batchnorm.BatchNorm1d, size="num_features", axis=1): ...
class LazyBatchNorm2d(_Lazy, batchnorm.BatchNorm2d, size="num_features", axis=1): ...
class LazyBatchNorm3d(_Lazy, batchnorm.BatchNorm3d, size="num_features", axis=1): ...
