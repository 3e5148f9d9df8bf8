"""`torch.ops`. Sotto has no dispatcher, so each op may be named, and a call of one is a gap."""

from __future__ import annotations

import _sotto
from _absent import absent

from torch._api import publish

ops = absent("torch.ops", _sotto.unsupported)


def _load_library(path: str) -> None:
    """Packages expect that this may fail, and then go on without their own ops."""
    import warnings

    complaint = "native extensions of PyTorch cannot be loaded under Sotto"
    warnings.warn(complaint, RuntimeWarning, stacklevel=1)
    raise OSError(f"{path}: {complaint}")


ops.load_library = _load_library
publish(ops=ops)
