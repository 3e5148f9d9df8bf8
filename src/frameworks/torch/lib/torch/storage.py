"""The elements under tensors: to tell which tensors share them, and for pickles."""

from __future__ import annotations

import _sotto
import _storing
import _tensor
from _composites.memory import address_of

from torch._api import Any, DType, Tensor, function
from torch._settings import CPU


@function
class UntypedStorage:
    device, is_cuda = CPU, False
    _flat: Tensor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise _sotto.unsupported("making a storage that no tensor has")

    @classmethod
    def of(cls, x: Tensor) -> UntypedStorage:
        self = object.__new__(cls)
        self._flat = _storing.whole_of(_tensor.retyped(x.detach(), Tensor))
        return self

    def elements(self, dtype: DType) -> Tensor:
        if dtype is not self._flat.dtype:
            raise _sotto.unsupported(f"reading a storage of {self._flat.dtype} as {dtype}")
        return self._flat

    def data_ptr(self) -> int:
        return address_of(self._flat)

    def nbytes(self) -> int:
        return self._flat.nbytes

    size = __len__ = nbytes

    def element_size(self) -> int:
        return 1


class Stored:
    """A whole storage, as one axis. It is the same for all tensors that have one `key`."""

    def __init__(self, flat: Tensor) -> None:
        self.flat = flat
        self.key = _tensor.whereabouts(flat)[0], flat.dtype, *_tensor.strides(flat)

    def cpu(self) -> Stored:
        return self

    def cuda(self, device: Any = None) -> Any:
        return self.flat.cuda()

    def __reduce__(self) -> Any:
        import io

        from torch.serialization import save

        save(self, file := io.BytesIO(), _use_new_zipfile_serialization=False)
        return _load_from_bytes, (file.getvalue(),)


def _complex_window(z: Tensor) -> Any:
    """The two parts of a number are neighbours here, or are in the two halves of the storage."""
    from _complex import from_pairs, pairs_of

    stored, offset, _, (*strides, gap) = window_of(pairs_of(z))
    if gap == 1 and not any([each % 2 for each in (offset, *strides, len(stored.flat))]):
        pairs, offset = _tensor.reshape(stored.flat, [-1, 2]), offset // 2
        strides = [step // 2 for step in strides]
    elif 2 * gap == len(stored.flat):
        pairs = _tensor.permute(_tensor.reshape(stored.flat, [2, -1]), [1, 0])
    else:
        return _complex_window(from_pairs(_tensor.cast(pairs_of(z))))
    return Stored(from_pairs(pairs)), offset, tuple(z.shape), tuple(strides)


def window_of(x: Tensor) -> Any:
    """Its storage, offset, shape and strides."""
    if x.dtype.is_complex:
        return _complex_window(x)
    x = _tensor.cast(x) if min([0, *_tensor.strides(x)]) < 0 else x
    offset = _tensor.whereabouts(x)[1] // x.dtype.itemsize
    return Stored(_storing.whole_of(x)), offset, tuple(x.shape), tuple(_tensor.strides(x))


def _load_from_bytes(data: bytes) -> Any:
    import io

    from torch.serialization import load

    return load(io.BytesIO(data), weights_only=False)
