"""`save` and `load`. A checkpoint is a pickle in which each tensor is a NumPy array.

A state dict has its tensors' names in a table. Elsewhere a tensor is a pair of its name and array.
"""

from __future__ import annotations

import os
import warnings

import _sotto
import _tensor
from _formats import (
    Reader,
    check_kind,
    destination,
    parsing,
    pieces_of,
    safetensors,
    source,
    tensor_from,
)
from _formats.pickling import Call, Pickler
from _formats.unpickling import Unpickler, refusal
from _storing import access_file
from numpy._stored import MAKERS, PickledArray, array_recipe, as_array, recipe

from paddle._api import Any, Callable, Tensor, function, refuse
from paddle.nn.layer import Layer

_NAMES, _SPLITS = "StructuredToParameterName@@", "UnpackBigParamInfor@@"
_LARGEST_PART = 2**30 - 1  # bytes of a state dict's array, before protocol 4


def _holds(value: Any, is_wanted: Callable[[Any], bool]) -> bool:
    parts, seen = [value], set()
    for part in parts:
        if is_wanted(part):
            return True
        if isinstance(part, (dict, list, tuple)) and id(part) not in seen:
            seen.add(id(part))
            parts += part.values() if isinstance(part, dict) else part
    return False


def _check_options(api: str, given: dict[str, Any], known: str) -> None:
    for option in given:
        if option not in known.split():
            raise ValueError(f"{api} has no option {option!r}")


def _is_state_dict(obj: Any) -> bool:
    """It has only tensors, and dicts that hold none, such as a scheduler's state."""
    if not isinstance(obj, dict):
        return False
    others = [value for value in obj.values() if not isinstance(value, Tensor)]
    return all([isinstance(it, dict) for it in others]) and not _holds(
        others, lambda it: isinstance(it, (Tensor, Layer))
    )


def _stored_state(state: dict[Any, Any], protocol: int) -> dict[Any, Any]:
    parts: dict[str, Call] = {}
    stored, names, splits = {}, {}, {}
    for key, value in state.items():
        if not isinstance(value, Tensor):
            stored[key] = value
            continue
        names[key], step = value.name, _LARGEST_PART // value.dtype.itemsize
        if protocol == 4 or value.size <= step:
            stored[key] = array_recipe(value)
            continue
        flat = value.detach().flatten()
        starts = range(0, flat.size, step)
        own = {f"{key}@@.{at // step}": array_recipe(flat[at : at + step]) for at in starts}
        parts |= own
        splits[key] = {"OriginShape": tuple(value.shape), "slices": list(own)}
    return stored | {_NAMES: names} | parts | ({_SPLITS: splits} if splits else {})


def _replacement(value: Any) -> Any:
    if isinstance(value, Layer):
        raise ValueError("paddle.save cannot save a Layer: save its state_dict()")
    if isinstance(value, Tensor):
        return Call(tuple, ((value.name, array_recipe(value)),))
    return recipe(value)


@function
def save(obj: Any, path: Any, protocol: int = 4, **configs: Any) -> None:
    access_file(_save, obj, path, protocol, configs)


def _save(obj: Any, path: Any, protocol: int, configs: dict[str, Any]) -> None:
    is_path = isinstance(path, str) or hasattr(path, "__fspath__")
    if not (os.path.basename(path) if is_path else hasattr(path, "write")):
        raise ValueError(f"paddle.save needs the path of a file, or a BytesIO, not {path!r}")
    _check_options("paddle.save", configs, "pickle_protocol safetensors use_binary_format")
    refuse("paddle.save", use_binary_format=configs.get("use_binary_format"))
    protocol = configs.get("pickle_protocol") or protocol
    if not isinstance(protocol, int) or not 2 <= protocol <= 4:
        raise ValueError(f"paddle.save: the protocol must be 2, 3 or 4, not {protocol!r}")
    is_state = _is_state_dict(obj)
    if is_state and not obj:
        warnings.warn("paddle.save: the state dict is empty", stacklevel=3)
    if is_path and (folder := os.path.dirname(path)):
        os.makedirs(folder, exist_ok=True)
    with destination(path) as file:
        if is_state and configs.get("safetensors"):  # As in Paddle, all else is still pickled.
            safetensors.write(file, obj)
        else:
            stored = _stored_state(obj, protocol) if is_state else obj
            Pickler(file, protocol, _replacement).dump(stored)


@function
def async_save(
    obj: Any, path: Any, protocol: int = 4, sync_other_task: bool = False, **configs: Any
) -> None:
    """It has finished when it returns. As in Paddle, the options are dropped with a warning."""
    if not isinstance(obj, (dict, Tensor)):
        raise TypeError(f"async_save takes a dict or a tensor, not {type(obj).__name__}")
    if configs:
        warnings.warn(f"async_save does not heed {', '.join(configs)}", stacklevel=2)
    save(obj, path, protocol)


@function
def clear_async_save_task_queue() -> None:
    """No save is ever left running."""


def _dense_tensor(*arguments: Any) -> PickledArray:
    """Paddle writes a DenseTensor as `eval("data", {"data": array})`. Nothing is evaluated."""
    match arguments:
        case ("data", {"data": PickledArray() as array}):
            return array
    raise refusal("builtins.eval")


def _rebuilt(array: PickledArray, dtype: str, place: str, requires_grad: bool) -> Tensor:
    """As `pickle` itself writes a tensor."""
    return _tensor.cast(array.tensor, dtype).requires_grad_(bool(requires_grad))


_MAKERS = MAKERS | {
    "builtins.eval": _dense_tensor,
    "paddle.base.dygraph.math_op_patch._rebuild_tensor": _rebuilt,
}


def _is_named(part: Any) -> bool:
    return type(part) is tuple and len(part) == 2 and [*map(type, part)] == [str, PickledArray]


def _join_parts(state: dict[Any, Any]) -> None:
    for key, split in state.pop(_SPLITS, {}).items():
        whole = _tensor.concat([state.pop(part).tensor for part in split["slices"]], 0)
        state[key] = PickledArray()
        state[key].tensor = _tensor.reshape(whole, split["OriginShape"])


def _unpickled(file: Any, as_arrays: bool, keeps_names: bool) -> Any:
    unpickler, used = Unpickler(file, _MAKERS), set()

    def made(array: PickledArray, name: str | None = None) -> Any:
        if as_arrays:
            return as_array(array.tensor)
        tensor = array.tensor.contiguous()
        if array in used:  # Each mention is a tensor of its own.
            unpickler.spend(tensor.size * tensor.dtype.itemsize)
            tensor = _tensor.cast(tensor)
        used.add(array)
        if name is not None:
            tensor.name = name
        return tensor

    loaded = unpickler.load()
    if isinstance(loaded, dict):
        _join_parts(loaded)
        if _NAMES in loaded:
            for key, name in (loaded[_NAMES] if keeps_names else loaded.pop(_NAMES)).items():
                if type(loaded[key]) is PickledArray:
                    loaded[key] = made(loaded[key], name)
            return unpickler.finished(loaded)
    if _holds(loaded, _is_named):  # Then a bare array was saved as one, and stays one.
        return unpickler.finished(loaded, lambda it: made(it[1], it[0]) if _is_named(it) else None)
    return unpickler.finished(loaded, lambda it: made(it) if type(it) is PickledArray else None)


def _check_kind(file: Any) -> None:
    """Names what a file is, if it is often taken for a checkpoint."""
    place = file.tell()
    start = file.read(12)
    file.seek(place)
    if start == bytes(12) or start.startswith(b'{"base_code"'):
        raise _sotto.unsupported("paddle.load of a program, or of Paddle's binary format")
    check_kind(start, "safetensors=True")


@function
def load(path: Any, **configs: Any) -> Any:
    return access_file(_load, path, configs)


def _load(path: Any, configs: dict[str, Any]) -> Any:
    known = "keep_name_table model_filename params_filename return_numpy safetensors"
    _check_options("paddle.load", configs, known)
    if not hasattr(path, "read") and not os.path.isfile(path):
        if os.path.isdir(path) or os.path.exists(f"{os.fspath(path)}.json"):
            raise _sotto.unsupported("paddle.load of a folder, or of what paddle.jit.save wrote")
        hint = "; add .pdparams" if os.path.exists(f"{os.fspath(path)}.pdparams") else ""
        raise ValueError(f"paddle.load: there is no file {os.fspath(path)}{hint}")
    as_arrays = bool(configs.get("return_numpy"))
    with source(path) as file:
        if configs.get("safetensors"):
            tensors = safetensors.read(file)
            return {key: as_array(it) if as_arrays else it for key, it in tensors.items()}
        with parsing(file, "a checkpoint"):
            _check_kind(file)
            return _unpickled(file, as_arrays, bool(configs.get("keep_name_table")))


class _Stretch(Tensor):
    """Bytes of a file. Nothing else has them, so a view as another dtype may be a copy."""

    def view(self, dtype: Any) -> Tensor:
        count = self.size // _tensor.dtype(dtype).itemsize
        return tensor_from(pieces_of(self), dtype, [count])


@function
class MmapStorage:
    """The package `safetensors` loads through this. Each slice is read from the file."""

    def __init__(self, filename: str, nbytes: int) -> None:
        self._file, self._size = open(filename, "rb"), nbytes

    def get_slice(self, dtype: Any = "uint8", start: int = 0, stop: int = -1, step: int = 1) -> Any:
        """As in Paddle, `start` is in bytes, but `stop - start` counts elements."""
        refuse("MmapStorage.get_slice", stop=stop < 0, step=step != 1)
        width = _tensor.dtype(dtype).itemsize
        self._file.seek(start)
        count = min(stop - start, (self._size - start) // width)
        tensor = tensor_from(Reader(self._file).pieces(count * width), dtype, [count])
        return _Stretch(tensor) if tensor.dtype is _tensor.dtype("uint8") else tensor
