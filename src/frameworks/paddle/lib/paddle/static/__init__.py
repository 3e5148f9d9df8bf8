"""Of Paddle's static-graph mode, only what also works eagerly, and `to_static`'s InputSpec."""

from __future__ import annotations

from _publishing import on_demand
from _tensor import dtype as as_dtype

from paddle._api import Any, DType, Name, Sequence, Tensor

__all__ = ["InputSpec"]
__getattr__ = on_demand(__name__, "amp nn")


class InputSpec:
    """A shape, in which None or -1 stands for any size, and a dtype."""

    def __init__(
        self,
        shape: Sequence[int | None],
        dtype: DType = "float32",
        name: Name = None,
        stop_gradient: bool = False,
    ) -> None:
        if not isinstance(shape, (list, tuple)):
            raise TypeError(f"InputSpec: the shape {shape!r} is not a list or tuple")
        if not all(size is None or isinstance(size, int) for size in shape):
            raise ValueError(f"InputSpec: each size in {shape} must be an int or None")
        self.shape = tuple(-1 if size is None else max(size, -1) for size in shape)
        self.dtype = None if dtype is None else as_dtype(dtype)
        self.name = name
        self.stop_gradient = stop_gradient

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: Name = None) -> InputSpec:
        if not isinstance(tensor, Tensor):
            raise ValueError(f"InputSpec: expected a Tensor, not {type(tensor).__name__}")
        return cls(tensor.shape, tensor.dtype, name)

    @classmethod
    def from_numpy(cls, ndarray: Any, name: Name = None) -> InputSpec:
        return cls(ndarray.shape, ndarray.dtype.name, name)

    def batch(self, batch_size: Any) -> InputSpec:
        """Adds a first axis, in place. Its size may come alone or in a list."""
        (size,) = batch_size if isinstance(batch_size, (list, tuple)) else [batch_size]
        self.shape = InputSpec([size, *self.shape]).shape
        return self

    def unbatch(self) -> InputSpec:
        """Removes the first axis, in place."""
        if not self.shape:
            raise ValueError("InputSpec: there is no axis to remove")
        self.shape = self.shape[1:]
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype, self.stop_gradient))

    def __repr__(self) -> str:
        return f"InputSpec({', '.join(f'{key}={value}' for key, value in vars(self).items())})"
