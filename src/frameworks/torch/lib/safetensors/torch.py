"""Dicts of tensors, and the states of modules, as safetensors."""

from __future__ import annotations

import io

import _storing
import _tensor
from _formats import destination
from _formats.safetensors import write
from torch._api import Any, Tensor
from torch.storage import window_of

from safetensors import _contents, safe_open


def storage_ptr(tensor: Tensor) -> int:
    return _tensor.whereabouts(tensor)[0]


def storage_size(tensor: Tensor) -> int:
    return window_of(tensor)[0].flat.nbytes


def _extent(x: Tensor) -> tuple[int, int, int]:
    """Its storage, and the bytes there between which it lies."""
    storage, start = _tensor.whereabouts(x)
    last = sum([(size - 1) * step for size, step in zip(x.shape, _tensor.strides(x), strict=True)])
    return storage, start, start + (last + 1) * x.element_size()


def _overlapping(tensors: dict[str, Tensor]) -> list[list[str]]:
    groups: list[list[str]] = []
    reach = 0, 0
    for (storage, start, end), name in sorted(
        [(_extent(x), n) for n, x in tensors.items() if x.numel()]
    ):
        if (storage, start) >= reach:
            groups.append([])
        groups[-1].append(name)
        reach = max(reach, (storage, end))
    return [sorted(group) for group in groups if len(group) > 1]


def _duplicates(state: dict[str, Tensor], preferred: Any = ()) -> dict[str, str]:
    """For each tensor that need not be stored, one that is all of its storage."""
    found: dict[str, str] = {}
    for names in _overlapping(state):
        whole = [name for name in names if state[name].nbytes == storage_size(state[name])]
        if not whole:
            raise RuntimeError(f"{names} share a storage, and none of them is all of it")
        kept = min(whole, key=lambda name: name not in preferred)
        found |= {name: kept for name in names if name != kept}
    return found


def _write(place: Any, tensors: dict[str, Tensor], metadata: Any) -> None:
    if not isinstance(tensors, dict) or not all([isinstance(x, Tensor) for x in tensors.values()]):
        raise ValueError("safetensors holds a dict of tensors, and nothing else")
    if shared := _overlapping(tensors):
        raise RuntimeError(f"some tensors share memory, so they need `save_model`: {shared}")
    if scattered := [name for name, x in tensors.items() if not x.is_contiguous()]:
        raise ValueError(f"these tensors are non contiguous: {scattered}")
    if not all([isinstance(text, str) for pair in (metadata or {}).items() for text in pair]):
        raise TypeError("the metadata's keys and values must be strings")
    with destination(place) as file:
        write(file, tensors, metadata)


def save_file(tensors: dict[str, Tensor], filename: Any, metadata: Any = None) -> None:
    _storing.access_file(_write, filename, tensors, metadata)


def save(tensors: dict[str, Tensor], metadata: Any = None) -> bytes:
    save_file(tensors, file := io.BytesIO(), metadata)
    return file.getvalue()


def load_file(filename: Any, device: Any = "cpu", *, backend: str = "mmap") -> dict[str, Tensor]:
    return _storing.access_file(lambda: safe_open(filename, "pt", device).get_tensors())


def load(data: bytes) -> dict[str, Tensor]:
    contents = _contents(io.BytesIO(data))
    return {name: contents.tensor(name) for name in contents.entries}


def save_model(
    model: Any, filename: Any, metadata: Any = None, force_contiguous: bool = True
) -> None:
    duplicates = _duplicates(state := model.state_dict())
    kept = {name: x for name, x in state.items() if name not in duplicates}
    kept = {name: x.contiguous() for name, x in kept.items()} if force_contiguous else kept
    save_file(kept, filename, duplicates | (metadata or {}) or metadata)


def load_model(
    model: Any, filename: Any, strict: bool = True, device: Any = "cpu", *, backend: str = "mmap"
) -> tuple[set[str], list[str]]:
    state = load_file(filename, device)
    duplicates = _duplicates(model.state_dict(), state)
    missing, unexpected = model.load_state_dict(state, strict=False)
    unexpected = unexpected + [name for name in duplicates if name not in missing]
    missing = set(missing) - set(duplicates)
    if strict and (missing or unexpected):
        raise RuntimeError(f"the file lacks {sorted(missing)}, and the model {sorted(unexpected)}")
    return missing, unexpected
