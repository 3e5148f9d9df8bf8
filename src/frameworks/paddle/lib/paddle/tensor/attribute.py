"""What a tensor says of itself, and its conversions to Python's values."""

from __future__ import annotations

import _tensor

from paddle._api import Any, DType, Name, Tensor, function, method, tensor_method
from paddle.device import require_cpu
from paddle.framework import Parameter, boolean, converted, int32, int64, unique_name


@method
def is_tensor(x: object) -> bool:
    return isinstance(x, Tensor)


@method
def is_floating_point(x: Tensor) -> bool:
    return x.dtype.is_floating_point


@method
def is_integer(x: Tensor) -> bool:
    return not x.dtype.is_floating_point and not x.dtype.is_complex and x.dtype is not boolean


@method
def is_complex(x: Tensor) -> bool:
    return x.dtype.is_complex


@method
def is_empty(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.fill((), boolean, x.size == 0)


@method
def rank(input: Tensor) -> Tensor:
    return _tensor.fill((), int32, input.ndim)


@function
def shape(input: Tensor) -> Tensor:
    return _tensor.from_data(input.shape, int64)


@method
def numel(x: Tensor, name: Name = None) -> Tensor:
    return _tensor.fill((), int64, x.size)


@function
def tolist(x: Tensor) -> object:
    return x.tolist()


def _kept(x: Tensor, dtype: DType) -> Tensor:
    """Only a conversion that the program asks for may drop an imaginary part."""
    drops = x.dtype.is_complex and dtype is not None and not _tensor.dtype(dtype).is_complex
    return x.real() if drops and _tensor.dtype(dtype) is not boolean else x


@method
def cast(x: Tensor, dtype: DType) -> Tensor:
    return _tensor.cast(_kept(x, dtype), dtype)


@tensor_method
def astype(self: Tensor, dtype: DType) -> Tensor:
    return converted(_kept(self, dtype), dtype)


@tensor_method
def numpy(self: Tensor) -> object:
    from numpy import _from_tensor

    return _from_tensor(self)


@tensor_method
def dim(self: Tensor) -> int:
    return self.ndim


@tensor_method
def _size(self: Tensor, dim: int | None = None) -> Any:
    """What `x.size(...)` calls."""
    return self.shape if dim is None else self.shape[dim]


@tensor_method
def element_size(self: Tensor) -> int:
    return self.dtype.itemsize


@tensor_method
def cpu(self: Tensor) -> Tensor:
    return self


@tensor_method
def contiguous(self: Tensor) -> Tensor:
    return self if self.is_contiguous() else _tensor.cast(self)


@tensor_method
def type_as(self: Tensor, other: Tensor) -> Tensor:
    return astype(self, other.dtype)


@tensor_method
def to(self: Tensor, *targets: Any, blocking: Any = None, **named: Any) -> Tensor:
    """Takes a device, a dtype, both, or a tensor that has them."""
    require_cpu(named.pop("device", None))
    named.pop("non_blocking", None)
    for target in (*targets, named.pop("dtype", None), named.pop("other", None)):
        if isinstance(target, Tensor):
            self = astype(self, target.dtype)
        elif isinstance(target, _tensor.dtype):
            self = astype(self, target)
        elif isinstance(target, str) and _is_dtype(target):
            # By name, Paddle copies even if nothing changes, and keeps the flag under `no_grad`.
            source, self = self, cast(self, target)
            if self.stop_gradient and not source.stop_gradient:
                self.stop_gradient = False
        elif not isinstance(target, bool):
            require_cpu(target)
    if named.pop("copy", False):
        self = _tensor.cast(self)
    if named:
        raise TypeError(f"to() got an unexpected keyword argument '{min(named)}'")
    return self


def _is_dtype(name: str) -> bool:
    return name == "bool" or "int" in name or "float" in name or "complex" in name


def _conversion(dtype: str) -> Any:
    return lambda self: astype(self, dtype)


@tensor_method
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    self.stop_gradient = not requires_grad
    return self


@tensor_method
def __format__(self: Tensor, spec: str) -> str:
    return format(self.item() if self.ndim == 0 else str(self), spec)


@tensor_method
def __deepcopy__(self: Tensor, memo: dict[int, object]) -> Tensor:
    copy = type(self)(_tensor.cast(self.detach()))
    copy.stop_gradient = self.stop_gradient
    if "name" in vars(self):
        copy.name = self.name + unique_name("_deepcopy")
    return copy


@tensor_method
def __copy__(self: Tensor) -> Tensor:
    """That of a parameter is a plain tensor."""
    plain = self.detach() if isinstance(self, Parameter) else self
    return __deepcopy__(plain, {}).requires_grad_(not self.stop_gradient)


@tensor_method
def __reduce_ex__(self: Tensor, protocol: int) -> Any:
    """As in Paddle, any tensor comes back as a plain one, with no name."""
    from paddle.base.dygraph.math_op_patch import _rebuild_tensor

    dtype = str(self.dtype).removeprefix("paddle.")
    data = numpy(astype(self, "float32") if dtype == "bfloat16" else self)
    return _rebuild_tensor, (data, dtype, "cpu", not self.stop_gradient)


@tensor_method
def __complex__(self: Tensor) -> complex:
    return complex(self.item())


class _GeneratedName:
    """Names a tensor when it is first asked, unless it has been given a name."""

    count = 0

    def __get__(self, tensor: Tensor | None, owner: type) -> Any:
        if tensor is None:
            return self
        tensor.name = f"generated_tensor_{self.count}"
        self.count += 1
        return tensor.name


Tensor.name, Tensor.type = _GeneratedName(), "VarType.DENSE_TENSOR"
Tensor.persistable, Parameter.persistable = False, True
Tensor.block = None  # which programs pass to an initializer
Tensor.ndimension = dim
Tensor.requires_grad = property(lambda self: not self.stop_gradient, requires_grad_)
Tensor.itemsize = property(element_size)
Tensor.device, Tensor.is_cuda = Tensor.place, False
Tensor.bool, Tensor.byte = _conversion("bool"), _conversion("uint8")
Tensor.char, Tensor.short = _conversion("int8"), _conversion("int16")
Tensor.int, Tensor.long = _conversion("int32"), _conversion("int64")
Tensor.half, Tensor.bfloat16 = _conversion("float16"), _conversion("bfloat16")
Tensor.float, Tensor.double = _conversion("float32"), _conversion("float64")
Tensor.cfloat, Tensor.cdouble = _conversion("complex64"), _conversion("complex128")
Tensor.uint8, Tensor.int8, Tensor.int16 = Tensor.byte, Tensor.char, Tensor.short
Tensor.int32, Tensor.int64, Tensor.float16 = Tensor.int, Tensor.long, Tensor.half
Tensor.float32, Tensor.float64 = Tensor.float, Tensor.double
Tensor.complex64, Tensor.complex128 = Tensor.cfloat, Tensor.cdouble

# Every tensor is dense, and whole on this process.
Tensor.is_dense = Tensor._is_initialized = lambda self: True
Tensor.is_sparse = Tensor.is_sparse_coo = Tensor.is_sparse_csr = lambda self: False
Tensor.is_dist = Tensor.is_selected_rows = Tensor.is_sparse
Tensor.dense_dim, Tensor.sparse_dim = dim, lambda self: 0
Tensor.value, Tensor._numel = cpu, lambda self: self.size
Tensor.is_same_shape = lambda self, y: self.shape == y.shape
Tensor.layout = "NCHW"
Tensor.strides = property(lambda self: self.get_strides())
Tensor.offset = property(lambda self: _tensor.whereabouts(self)[1])
