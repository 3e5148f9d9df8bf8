"""The elements under tensors, as far as pickles need them."""

from __future__ import annotations

import _storing
import _tensor

from torch._api import Any, Tensor


class Stored:
    """A whole storage, as one axis. It is the same for all tensors that have one `key`."""

    def __init__(self, x: Tensor) -> None:
        self.key = _tensor.whereabouts(x)[0], x.dtype
        if x.dtype.is_complex:
            from _complex import from_pairs, pairs_of

            self.flat = from_pairs(_tensor.reshape(_storing.whole_of(pairs_of(x)), [-1, 2]))
        else:
            self.flat = _storing.whole_of(x)

    def __reduce__(self) -> Any:
        import io

        from torch.serialization import save

        save(self, file := io.BytesIO(), _use_new_zipfile_serialization=False)
        return _load_from_bytes, (file.getvalue(),)


def _load_from_bytes(data: bytes) -> Any:
    import io

    from torch.serialization import load

    return load(io.BytesIO(data))
