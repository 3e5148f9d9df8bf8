"""The generators of `random` and `numpy.random`. Whichever side draws, there is one sequence.

A state crosses when it has changed. It is what `random.getstate()` gives, or else the bytes of
NumPy's 624 words, its place in them, whether it has a spare normal deviate, and that deviate.
"""

from __future__ import annotations

import sys

from _bridge import IN_SOTTO

if IN_SOTTO:
    from _host import own_dict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODULES = ("random", "numpy.random")

_known: dict[str, Any] = {}  # as the other side has them
_memories: dict[str, Any] = {}
_due: dict[str, Any] = {}  # for modules that the host has yet to load


def _state(name: str) -> Any:
    module: Any = sys.modules[name]
    if name == "random":
        return module.Random.getstate(module._shared if IN_SOTTO else module._inst)
    if IN_SOTTO:
        return module._shared._words_and_spare()
    from struct import pack

    _, words, *rest = module.mtrand._rand.get_state()
    return words.tobytes() + pack("=IId", *rest)


def _may_have_moved(name: str) -> bool:
    """In the host, it is much quicker to look at the objects' memory than to ask for a state."""
    read = getattr(sys.modules.get("ctypes"), "string_at", None)
    if read is None:
        return True
    module: Any = sys.modules[name]
    owner = module._inst if name == "random" else module.mtrand._rand
    parts = [owner] if name == "random" else [owner, owner._bit_generator]
    start = object.__basicsize__
    memory = [read(id(part) + start, type(part).__basicsize__ - start) for part in parts]
    before, _memories[name] = _memories.get(name), (memory, getattr(owner, "gauss_next", None))
    return before != _memories[name]


def _restore(name: str, state: Any) -> None:
    module: Any = __import__(name, fromlist=["seed"])
    if name == "random":
        module.Random.setstate(module._shared if IN_SOTTO else module._inst, state)
    elif IN_SOTTO:
        module._shared._restore(state)
    else:
        from struct import unpack

        *words, place, has_spare, spare = unpack("=626Id", state)
        module.mtrand._rand.set_state(("MT19937", words, place, has_spare, spare))
    _known[name] = state
    _memories.pop(name, None)


def loaded(name: str) -> None:
    """In the host. What no one has seeded or drawn from is not worth sending."""
    if name in _due:
        _restore(name, _due.pop(name))
    _known[name] = _state(name)


def states() -> dict[str, Any]:
    return dict(_known)


def changes() -> tuple[tuple[str, Any], ...]:
    changed = []
    for name in MODULES:
        if IN_SOTTO:
            is_in_doubt = "_shared" in own_dict(sys.modules.get(name))
        else:
            is_in_doubt = name in _known and _may_have_moved(name)
        if is_in_doubt and (state := _state(name)) != _known.get(name):
            _known[name] = state
            changed.append((name, state))
    return tuple(changed)


def adopt(changed: tuple[tuple[str, Any], ...]) -> None:
    for name, state in changed:
        if IN_SOTTO or name in _known:
            _restore(name, state)
        else:
            _due[name] = state
