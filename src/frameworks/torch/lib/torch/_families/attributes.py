"""What a tensor says of itself, and its conversions."""

from __future__ import annotations

import builtins

import _sotto
import _tensor
import _torch
from _composites import boolean
from _training.gradients import refuse_stale_gradient

import torch
from torch._api import Any, DType, Tensor, function, method, named, tensor_method
from torch._checks import check_dtype, check_tensors, is_exact
from torch._families.creation import typed
from torch._settings import (
    CPU,
    TYPE_NAMES,
    arranged,
    contiguous_format,
    placed,
    preserve_format,
    require_cpu,
    strided,
)


def class_of(x: Tensor) -> Any:
    """As a program sees it, whether or not it is complex."""
    return getattr(builtins.type(x), "__counterpart__", builtins.type(x))


@function
def is_tensor(obj: object) -> bool:
    return isinstance(obj, Tensor)


@method
def is_floating_point(input: Tensor) -> bool:
    return input.dtype.is_floating_point


@method
def is_complex(input: Tensor) -> bool:
    return input.dtype.is_complex


@method
def is_nonzero(input: Tensor) -> bool:
    return bool(input)


@method
def is_same_size(input: Tensor, other: Tensor) -> bool:
    return input.shape == other.shape


@method
def numel(input: Tensor) -> int:
    return _tensor.count(input)


@tensor_method
def dim(self: Tensor) -> int:
    return self.ndim


@tensor_method
def size(self: Tensor, dim: int | None = None) -> Any:
    return self.shape if dim is None else self.shape[_tensor.resolve_axis("size", dim, self.ndim)]


@tensor_method
def element_size(self: Tensor) -> int:
    return self.dtype.itemsize


@function
def detach(input: Tensor) -> Tensor:
    return input.detach()


@tensor_method
def contiguous(self: Tensor, memory_format: Any = contiguous_format) -> Tensor:
    return arranged(self, memory_format)


def _as(x: Tensor, dtype: DType, memory_format: Any = None) -> Tensor:
    """Only a conversion that the program asks for may drop an imaginary part."""
    if dtype is not None and dtype is not x.dtype:
        drops = x.dtype.is_complex and not dtype.is_complex and dtype is not boolean
        x = _tensor.cast(x.real if drops else x, dtype)
    if memory_format is None or memory_format is preserve_format:
        return x
    return arranged(x, memory_format)


@tensor_method
def to(
    self: Tensor,
    *targets: Any,
    device: Any = None,
    dtype: DType = None,
    tensor: Tensor | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: Any = None,
) -> Tensor:
    """Takes a device, a dtype, both, or a tensor that has them; then `non_blocking` and `copy`."""
    flags = []
    for target in (*targets, tensor):
        if isinstance(target, Tensor):
            dtype, device = target.dtype, target.device
        elif isinstance(target, (_tensor.dtype, builtins.type)):
            dtype = target
        elif isinstance(target, bool):
            flags.append(target)
        elif target is not None:
            device = target
    result = _as(
        self if device is None else placed(self, device), check_dtype(dtype), memory_format
    )
    return _tensor.cast(self) if result is self and (copy or flags[1:] == [True]) else result


@tensor_method
def type_as(self: Tensor, other: Tensor) -> Tensor:
    check_tensors("type_as", other)
    return _as(self, other.dtype)


@tensor_method
def type(self: Tensor, dtype: Any = None, non_blocking: bool = False) -> Any:
    """Takes a dtype, or a class such as `FloatTensor`, or the name of one."""
    if dtype is None:
        return f"torch.{TYPE_NAMES[self.dtype]}Tensor"
    if isinstance(dtype, builtins.type):
        dtype = f"{dtype.__module__}.{dtype.__name__}"
    if isinstance(dtype, str):
        require_cpu("cuda" if dtype.startswith("torch.cuda.") else None)
        found = [it for it, name in TYPE_NAMES.items() if dtype == f"torch.{name}Tensor"]
        if not found and dtype != "torch.Tensor":
            raise ValueError(f"type: there is no type {dtype!r}")
        dtype = found[0] if found else _tensor.default_dtype.cell_contents
    return _as(self, dtype)


def _publish_conversion(name: str, dtype: DType) -> None:
    def convert(self: Tensor, *, memory_format: Any = None) -> Tensor:
        return _as(self, dtype, memory_format)

    tensor_method(named(name, convert))


for _dtype, _name in TYPE_NAMES.items():
    _publish_conversion(_name.replace("Complex", "c").lower(), _dtype)


@tensor_method
def cpu(self: Tensor, memory_format: Any = None) -> Tensor:
    return _as(placed(self, CPU), None, memory_format)


@tensor_method
def cuda(self: Tensor, device: Any = None, non_blocking: bool = False) -> Tensor:
    return to(self, "cuda")


@tensor_method
def _check_readable(self: Tensor) -> None:
    """NumPy asks this of each tensor that it is given."""
    if self.requires_grad and _tensor.grad_enabled.cell_contents:
        raise RuntimeError("numpy: the tensor needs a gradient; use tensor.detach().numpy()")
    if self.dtype is _tensor.dtype("bfloat16"):
        raise TypeError("numpy: NumPy has no bfloat16")
    if self.is_meta:
        raise TypeError("numpy: a meta tensor has no elements")
    if _torch.is_conjugate(self):
        raise RuntimeError("numpy: the tensor is a conjugate; use tensor.resolve_conj().numpy()")


@tensor_method
def numpy(self: Tensor, *, force: bool = False) -> Any:
    """The two share their elements."""
    from numpy._array import array_of

    self = self.detach().resolve_conj() if force else self
    _check_readable(self)
    return array_of(_tensor.quiet(self))


@tensor_method
def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    array = numpy(self) if dtype is None else numpy(self).astype(dtype, copy=False)
    return array.copy() if copy else array


@tensor_method
def __array_wrap__(self: Tensor | None, array: Any) -> Tensor:
    """The result of a ufunc, whose bools become bytes."""
    result = array.__sotto_tensor__().detach()
    return _tensor.cast(result, "uint8") if result.dtype is boolean else result


@tensor_method
def __format__(self: Tensor, spec: str) -> str:
    if self.ndim == 0 and class_of(self) is Tensor:
        return format(self.item(), spec)
    return object.__format__(self, spec)


@tensor_method
def __complex__(self: Tensor) -> complex:
    return complex(self.item())


@tensor_method
def __contains__(self: Tensor, element: Any) -> bool:
    if not isinstance(element, (Tensor, int, float, complex)):
        raise RuntimeError(f"a tensor cannot contain a {builtins.type(element).__name__}")
    return (self == element).any().item()


@tensor_method
def __reversed__(self: Tensor) -> Tensor:
    return self.flip(0) if self.ndim else self


@tensor_method
def __deepcopy__(self: Tensor, memo: dict[int, object]) -> Tensor:
    if not self.is_leaf:
        raise RuntimeError("only a leaf tensor can be deep-copied")
    from copy import deepcopy

    from torch._tensor import copied

    copy = memo[id(self)] = as_subclass(copied(self.detach(), memo), class_of(self))
    copy.requires_grad = self.requires_grad
    if self.grad is not None:
        copy.grad = deepcopy(self.grad, memo)
    vars(copy).update(deepcopy(vars(self), memo))
    return copy


_allocate = Tensor.__new__


def _disabled_torch_function_impl(func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    """As the `__torch_function__` of a subclass, it says that ops give plain tensors."""
    return func(*args, **(kwargs or {}))


def _construct(cls: Any, data: Tensor) -> Tensor:
    """No op asks a class how to compute, or gives a result of that class."""
    cls = vars(cls).get("__counterpart__", cls)
    if cls is not Tensor:
        if getattr(cls, "__torch_function__", None) is not _disabled_torch_function_impl:
            raise _sotto.unsupported(
                f"{cls.__name__}, a subclass of Tensor with __torch_function__"
            )
    return _allocate(cls, data)


@tensor_method
def as_subclass(self: Tensor, cls: Any) -> Tensor:
    detached = _construct(cls, self)
    return _tensor.retyped(self, builtins.type(detached)) if self.requires_grad else detached


def _new(cls: Any, *given: Any, size: Any = None, device: Any = None) -> Tensor:
    """Another tensor keeps its dtype and history. All else has the default dtype."""
    if len(given) != 1 or not isinstance(given[0], Tensor):
        given = (typed(_tensor.default_dtype.cell_contents, given or tuple(size or ()), device),)
    return as_subclass(given[0], cls)


def _make_subclass(cls: Any, data: Tensor, require_grad: bool = False) -> Tensor:
    return _construct(cls, data).requires_grad_(require_grad)


Tensor.__new__, Tensor._make_subclass = staticmethod(_new), staticmethod(_make_subclass)


def _set_data(self: Tensor, data: Tensor) -> None:
    """From now on the two share their elements. Views of the old ones keep those."""
    if self.requires_grad and isinstance(data, Tensor) and is_exact(data.dtype):
        raise RuntimeError(f"data: a tensor that needs a gradient cannot hold {data.dtype}")
    check_tensors("data", data)
    is_alike = data.dtype is self.dtype and data.shape == self.shape
    if not is_alike and not self.is_leaf:
        raise _sotto.unsupported("changing the dtype or shape of a computed tensor in place")
    old = _tensor.rebind(self, data)
    if not is_alike and old.requires_grad:
        _tensor.ensure_hook(old, refuse_stale_gradient)


def _part(name: str) -> property:
    def view(self: Tensor) -> Tensor:
        return getattr(torch, name)(self)

    return property(view, lambda self, values: view(self).copy_(values))


Tensor.real, Tensor.imag = _part("real"), _part("imag")
Tensor.H, Tensor.mH = property(lambda x: x.t().conj()), property(lambda x: x.mT.conj())
Tensor.data = property(_tensor.quiet, _set_data)
Tensor.ndimension, Tensor.nelement = dim, numel
Tensor.itemsize = property(element_size)
Tensor.nbytes = property(lambda self: numel(self) * self.dtype.itemsize)
method(named("is_signed", lambda input: input.dtype.is_signed))

# Every tensor is dense, and in the CPU's ordinary memory.
Tensor.layout, Tensor.is_cpu = property(lambda self: strided), True
for _name in "ipu meta mkldnn mps mtia nested quantized sparse sparse_csr xla xpu".split():
    setattr(Tensor, f"is_{_name}", False)
Tensor.is_cuda = property(lambda self: False)
Tensor.volatile = False  # which `no_grad` replaced
Tensor.is_pinned = Tensor.is_shared = Tensor.is_neg = lambda self: False
Tensor.get_device, Tensor.dense_dim, Tensor.sparse_dim = lambda self: -1, dim, lambda self: 0
