"""`save` and `load`. A file is a pickle that refers to storages, whose elements lie beside it.

They are the members of a zip file; or in the older format they follow the pickle.
"""

from __future__ import annotations

import io
import sys
from collections import Counter, OrderedDict
from contextlib import contextmanager

import _sotto
import _tensor
from _formats import (
    Reader,
    archives,
    byte_count,
    check_kind,
    destination,
    little,
    parsing,
    pieces_of,
    source,
    tensor_from,
)
from _formats.pickling import Call, Global, Persistent, Pickler
from _formats.unpickling import PLAIN_NAMES, Unpickler
from _names import table
from _storing import access_file

import torch
from torch import _utils
from torch._api import Any, DType, Iterator, Tensor, function, refuse
from torch._settings import TYPE_NAMES, require_cpu
from torch._tensor import _rebuild_from_type_v2
from torch.storage import Stored

_MAGIC, _PROTOCOL = 0x1950A86A20F9469CFC6C, 1001
_MACHINE = {"protocol_version": _PROTOCOL, "little_endian": True}
_MACHINE["type_sizes"] = {"short": 2, "int": 4, "long": 4}  # type: ignore[assignment]

# A module of PyTorch's own must have these, even if they are empty.
_HOOK_TABLES = """_backward_hooks _forward_hooks _forward_hooks_always_called
    _forward_hooks_with_kwargs _forward_pre_hooks _forward_pre_hooks_with_kwargs
    _load_state_dict_post_hooks _load_state_dict_pre_hooks _state_dict_hooks
    _state_dict_pre_hooks"""


def _real_name(value: Any) -> Global:
    """Where PyTorch has a class or function of this library."""
    module, name = value.__module__, value.__qualname__
    while "." in module and not (table.has(module) and table.find(module, name)):
        module = module.rpartition(".")[0]
    return Global(module, name)


def _portable(module: Any, protocol: int) -> Call:
    make, arguments, state, *rest = module.__reduce_ex__(protocol)
    if isinstance(state, dict) and "_hook_tables" in state:
        hooks: Any = {name: OrderedDict() for name in _HOOK_TABLES.split()}
        if state["_hook_tables"] is not None:
            hooks |= {name: getattr(module, name) for name in hooks if name != "_backward_hooks"}
        state = hooks | {name: part for name, part in state.items() if name != "_hook_tables"}
    return Call(make, arguments, state, *rest)


class _Saving:
    def __init__(self, protocol: int, is_zip: bool) -> None:
        self.protocol, self.is_zip = protocol, is_zip
        self.storages: dict[Any, tuple[str, Tensor]] = {}

    def replacement(self, value: Any) -> Any:
        if type(value) is Stored:
            name, flat = self.storages.setdefault(value.key, (str(len(self.storages)), value.flat))
            kind = Global("torch", f"{TYPE_NAMES[flat.dtype]}Storage")
            description = "storage", kind, name, "cpu", flat.shape[0]
            return Persistent(description if self.is_zip else (*description, None))
        if type(value) is OrderedDict:
            return Call(*value.__reduce__())
        if isinstance(value, _tensor.dtype):
            return Global(*str(value).split("."))
        if isinstance(value, (type, _sotto.FunctionType)):
            return _real_name(value) if value.__module__.startswith("torch.") else None
        if "torch.nn" in sys.modules and isinstance(value, torch.nn.Module):
            return _portable(value, self.protocol)
        return __import__("numpy._stored")._stored.recipe(value) if "numpy" in sys.modules else None

    def pickled(self, value: Any) -> bytes:
        Pickler(text := io.BytesIO(), self.protocol, self.replacement).dump(value)
        return text.getvalue()


def _save(obj: Any, place: Any, protocol: int, is_zip: bool) -> None:
    saving = _Saving(protocol, is_zip)
    text, storages = saving.pickled(obj), dict(saving.storages.values())
    with destination(place) as file:
        if is_zip:
            members: Any = {"data.pkl": [text], "byteorder": [b"little"], "version": [b"3\n"]}
            members |= {f"data/{name}": pieces_of(flat) for name, flat in storages.items()}
            archives.write(file, {f"archive/{name}": pieces for name, pieces in members.items()})
            return
        file.write(b"".join(map(saving.pickled, (_MAGIC, _PROTOCOL, _MACHINE))))
        file.write(text + saving.pickled(list(storages)))
        for flat in storages.values():
            file.write(little(flat.shape[0], 8))
            for piece in pieces_of(flat):
                file.write(piece)


def _check_pickler(api: str, module: Any) -> None:
    refuse(api, pickle_module=module is not None and module.__name__ != "pickle")


@function
def save(
    obj: Any,
    f: Any,
    pickle_module: Any = None,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    _check_pickler("torch.save", pickle_module)
    refuse("torch.save", pickle_protocol=0 <= pickle_protocol < 2)
    protocol = pickle_protocol if 2 <= pickle_protocol <= 4 else 4
    access_file(_save, obj, f, protocol, _use_new_zipfile_serialization)


# Loading.

_trusted: dict[str, Any] = {}


def add_safe_globals(safe_globals: list[Any]) -> None:
    for each in safe_globals:
        value, name = each if isinstance(each, tuple) else (each, None)
        if name is None:
            home = _real_name(value) if value.__module__.startswith("torch.") else None
            name = f"{home.module if home else value.__module__}.{value.__qualname__}"
        _trusted[name] = value


def get_safe_globals() -> list[Any]:
    return list(_trusted.values())


def clear_safe_globals() -> None:
    _trusted.clear()


@contextmanager
def safe_globals(safe_globals: list[Any]) -> Iterator[None]:
    outer = dict(_trusted)
    add_safe_globals(safe_globals)
    try:
        yield
    finally:
        _trusted.clear()
        _trusted.update(outer)


def _from_type(maker: Any, kind: Any, arguments: Any, state: Any) -> Tensor:
    if kind is not Tensor:
        raise _NotPlain("a subclass of torch.Tensor")
    return _rebuild_from_type_v2(maker.make, kind, arguments, state)


# What a file of weights may name. The class of a storage is only ever read as its dtype.
_CONSTANTS: dict[str, Any] = {str(dtype): dtype for dtype in TYPE_NAMES} | {"torch.Tensor": Tensor}
_CONSTANTS |= {f"torch.{name}Storage": dtype for dtype, name in TYPE_NAMES.items()}
_MAKERS: dict[str, Any] = {
    f"torch._utils._rebuild_{name}": getattr(_utils, f"_rebuild_{name}")
    for name in ("parameter", "parameter_with_state", "tensor", "tensor_v2")
}
_MAKERS |= {"torch._tensor._rebuild_from_type_v2": _from_type, "collections.Counter": Counter}
_MAKERS |= {"torch.Size": torch.Size, "torch.device": torch.device}
_LACKED_KINDS = "torch._utils._rebuild_", "torch.storage.Unt", "torch.Q", "torch.serialization._get"
_UNLISTED = "asks for {}, which was not given to torch.serialization.add_safe_globals"


class _NotPlain(Exception):
    """The file names this, which is more than weights."""


class _Raised(Exception):
    """Holds an error of the code that the file names, which is no sign of damage."""


class _Weights(Unpickler):
    def __init__(self, file: Any, storage_of: Any, encoding: str) -> None:
        super().__init__(file, _MAKERS)
        self.encoding = encoding
        self.persistent = storage_of  # type: ignore[method-assign]

    @staticmethod
    def refusal(name: str) -> BaseException:
        if name.startswith(_LACKED_KINDS):
            return _sotto.unsupported(f"loading a tensor that needs `{name}`")
        return _NotPlain(name)

    def maker(self, module: str, name: str) -> Any:
        return _CONSTANTS.get(f"{module}.{name}") or super().maker(module, name)

    def string(self, width: int, codec: str, kind: type) -> Any:
        data = self.take(self.number(width))
        if not codec or (codec, self.encoding) == ("latin-1", "bytes"):
            return kind(data) if kind is bytearray else data
        return data.decode(codec if codec == "utf-8" else self.encoding, "surrogatepass")

    def build(self) -> None:
        """A state dict has the versions of its modules in an attribute."""
        if type(self.stack[-2]) is not OrderedDict:
            raise _NotPlain(f"the state of a {type(self.stack[-2]).__name__}")
        vars(self.stack[-2]).update(self.stack.pop())

    def value(self) -> Any:
        return self.finished(self.load())


def _with_objects(file: Any, storage_of: Any, weights_only: bool, encoding: str) -> Any:
    """By the host's `pickle`, which runs what the file names."""
    import pickle

    class Objects(pickle.Unpickler):
        def persistent_load(self, description: Any) -> Any:
            return storage_of(description)

        def find_class(self, module: str, name: str) -> Any:
            module = "builtins" if module == "__builtin__" else module
            path = f"{module}.{name}"
            if path in _CONSTANTS or path in _trusted:
                return _CONSTANTS.get(path) or _trusted[path]
            if weights_only and path not in _MAKERS and path not in PLAIN_NAMES:
                raise _forbidden(_UNLISTED.format(path))
            return super().find_class(module, name)

    try:
        return Objects(file, encoding=encoding).load()
    except Exception as error:
        raise _Raised(error) from None


def _forbidden(reason: str) -> BaseException:
    import pickle

    return pickle.UnpicklingError(
        f"Weights only load failed: the file {reason}. If you trust it, pass weights_only=False"
    )


class _Loading:
    def __init__(self, file: Any, where: Any, weights_only: bool, encoding: str) -> None:
        self.file, self.where, self.weights_only = file, where, weights_only
        self.encoding = encoding  # of the strings that Python 2 wrote
        self.storages: dict[str, Stored] = {}
        self.room = Reader(file).left  # for the storages that are still to be read

    def check_place(self, storage: Stored, place: str) -> None:
        where = self.where
        if callable(where):  # which gives the storage itself, to keep it where it is
            place = "cpu" if where(storage, place) is storage else place
        elif where is not None:
            place = where.get(place, place) if isinstance(where, dict) else where
        require_cpu(place)

    def unpickled(self, file: Any, elements: Any) -> Any:
        def storage_of(description: Any) -> Any:
            if description[0] == "module":  # The older format has a module's class with its source.
                return description[1]
            _, dtype, name, place, count, *view = description
            if not isinstance(dtype, _tensor.dtype):
                raise ValueError("it is damaged (a storage has no dtype)")
            if any(view):
                raise _sotto.unsupported("loading a view of a storage, from before PyTorch 0.4")
            if name not in self.storages:
                self.storages[name] = Stored(elements(name, dtype, count))
                self.check_place(self.storages[name], place)
            return self.storages[name]

        start = file.tell()
        try:
            return _Weights(file, storage_of, self.encoding).value()
        except _NotPlain as need:
            if self.weights_only and not _trusted:
                raise _forbidden(_UNLISTED.format(need)) from None
        file.seek(start)
        return _with_objects(file, storage_of, self.weights_only, self.encoding)

    def zipped(self) -> Any:
        archive = archives.Archive(self.file, no_checksum=0)
        folder = next(iter(archive.members), "").partition("/")[0]

        def whole(name: str) -> bytes:
            if f"{folder}/{name}" not in archive.members:
                raise ValueError(f"it is a zip file with no {name}")
            reader = archive.open(f"{folder}/{name}")
            return b"".join(reader.pieces(reader.left))

        def elements(name: str, dtype: DType, count: int) -> Tensor:
            reader = archive.open(f"{folder}/data/{name}")
            return tensor_from(reader.pieces(byte_count(dtype, [count])), dtype, [count], is_big)

        if f"{folder}/constants.pkl" in archive.members:
            raise _sotto.unsupported("loading a TorchScript archive")
        is_big = f"{folder}/byteorder" in archive.members and whole("byteorder") == b"big"
        return self.unpickled(io.BytesIO(whole("data.pkl")), elements)

    def sequential(self) -> Any:
        def reserved(name: str, dtype: DType, count: int) -> Tensor:
            self.room -= byte_count(dtype, [count])
            if self.room < 0:
                raise ValueError("it ends too soon for the tensors that it lists")
            if dtype.is_complex:  # whose parts must be neighbours, for views to be had
                return torch.view_as_complex(_tensor.fill([count, 2], dtype.to_real(), 0))
            return _tensor.fill([count], dtype, 0)

        def plain() -> Any:
            return Unpickler(self.file, {}).load()

        if plain() != _MAGIC or plain() != _PROTOCOL or not plain():
            raise ValueError("it is a pickle, but not one that torch.save wrote")
        value, names = self.unpickled(self.file, reserved), plain()
        if sorted(names) != sorted(self.storages):
            raise ValueError("it is damaged (its tensors are not those that it lists)")
        reader = Reader(self.file)
        for flat in [self.storages[name].flat for name in names]:
            shape = [reader.number(8)]
            if shape != list(flat.shape):
                raise ValueError("it is damaged (a storage has two sizes)")
            pieces = reader.pieces(byte_count(flat.dtype, shape))
            _tensor.overwrite(flat, tensor_from(pieces, flat.dtype, shape))
        return value


def _load(place: Any, where: Any, weights_only: bool, encoding: str) -> Any:
    with source(place) as file:
        start, loading = file.tell(), _Loading(file, where, weights_only, encoding)
        head = file.read(262)
        file.seek(start)
        if not head:
            raise EOFError(f"{getattr(file, 'name', 'the data')} is empty")
        if head[257:] == b"ustar":
            raise _sotto.unsupported("loading a tar file, from before PyTorch 0.2")
        try:
            with parsing(file, "a file of PyTorch's"):
                if head.startswith(archives.STARTS):
                    return loading.zipped()
                check_kind(head, "safetensors.torch.load_file")
                if weights_only and head[0] == 0x80:
                    raise _forbidden("is in the format from before PyTorch 1.6")
                return loading.sequential()
        except ValueError as error:
            raise RuntimeError(*error.args) from None
        except _Raised as raised:
            raise raised.args[0] from None


@function
def load(
    f: Any,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    encoding: str = "utf-8",
) -> Any:
    """With `mmap` too, the file is read at once. No write to a tensor reaches it either way."""
    _check_pickler("torch.load", pickle_module)
    if isinstance(f, str) or hasattr(f, "__fspath__"):
        if str(f).endswith(".safetensors"):
            from safetensors.torch import load_file

            return load_file(f, map_location or "cpu")
    weights_only = pickle_module is None if weights_only is None else weights_only
    return access_file(_load, f, map_location, weights_only, encoding)
