"""`FloatTensor` and its like, and the methods that treat a tensor as a piece of memory."""

from __future__ import annotations

import _tensor

from torch._api import Any, Callable, DType, Tensor, function, named, tensor_method
from torch._checks import number
from torch._families.creation import arange, typed
from torch._settings import TYPE_NAMES, get_default_dtype, require_cpu, set_default_dtype, strided


class tensortype(type):
    """Its classes make plain tensors, and recognise those of their dtype."""

    __module__, layout, is_sparse = "torch", strided, False
    dtype: DType
    is_cuda: bool

    def __call__(cls, *given: Any, device: Any = None) -> Tensor:
        return typed(cls.dtype, given, "cuda" if cls.is_cuda else device)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.dtype is cls.dtype and not cls.is_cuda


def tensor_types(module: str) -> dict[str, tensortype]:
    members = {"__module__": module, "is_cuda": module == "torch.cuda"}
    return {
        f"{stem}Tensor": tensortype(f"{stem}Tensor", (), members | {"dtype": dtype})
        for dtype, stem in TYPE_NAMES.items()
        if not dtype.is_complex
    }


for _type in tensor_types("torch").values():
    function(_type)


@function
def set_default_tensor_type(t: Any, /) -> None:
    set_default_dtype(_tensor.fill(0, None, 0).type(t).dtype)


@function
def typename(obj: Any, /) -> str:
    if isinstance(obj, Tensor):
        return obj.type()
    module = getattr(obj, "__module__", None)
    name = getattr(obj, "__qualname__", None) or type(obj).__name__
    return name if module in (None, "builtins") else f"{module}.{name}"


def _range(start: Any, end: Any, step: Any = 1, *, dtype: DType = None, **options: Any) -> Tensor:
    """Unlike `arange`, this includes the end."""
    start, end, step = [number("range", each) for each in (start, end, step)]
    if step == 0 or (end - start) * step < 0:
        raise RuntimeError(f"range: steps of {step} do not lead from {start} to {end}")
    beyond = start + (int((end - start) / step) + 0.5) * step
    return arange(start, beyond, step, dtype=dtype or get_default_dtype(), **options)


function(named("range", _range))


@tensor_method
def apply_(self: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    if self.requires_grad:
        raise RuntimeError("apply_: the tensor needs a gradient")
    results = [callable(element) for element in self.flatten().tolist()]
    return self.copy_(_tensor.from_data(results, self.dtype).reshape(self.shape))


@tensor_method
def pin_memory(self: Tensor, device: Any = None) -> Tensor:
    require_cpu("cuda")
    return self


@tensor_method
def __copy__(self: Tensor) -> Tensor:
    """The two share their elements."""
    copy = self.detach().as_subclass(type(self))
    copy.requires_grad = self.requires_grad
    vars(copy).update(vars(self))
    return copy
