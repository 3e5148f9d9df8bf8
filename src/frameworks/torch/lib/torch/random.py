"""The default generator's state."""

from __future__ import annotations

import contextlib

from torch._api import Any, Iterator
from torch._families.random import default_generator as default_generator
from torch._families.random import manual_seed as manual_seed
from torch._families.random import set_rng_state as set_rng_state

seed, initial_seed = default_generator.seed, default_generator.initial_seed
get_rng_state = default_generator.get_state


@contextlib.contextmanager
def fork_rng(devices: Any = None, enabled: bool = True, device_type: Any = None) -> Iterator[None]:
    """Restores the state afterwards. No other device has one."""
    state = default_generator._state
    try:
        yield
    finally:
        if enabled:
            default_generator._state = state
