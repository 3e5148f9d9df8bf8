"""Forked copies of the program, which fetch batches. One runs only while the program waits for it.

What they send back is taken apart much as `pickle` would, into what the channel carries.
"""

from __future__ import annotations

import sys

import _host
import _os
import _sotto
import _tensor
import _workers
from _composites import Any, Tensor

_SCALARS = (type(None), bool, int, float, str, bytes)
_NAMED = (type, _sotto.FunctionType, _sotto.BuiltinFunctionType)


def _found(module: str, name: str) -> Any:
    __import__(module)
    found: Any = sys.modules[module]
    for part in name.split("."):
        found = getattr(found, part, None)
    return found


def _rebuilt(make: Any, arguments: Any, state: Any = None, items: Any = (), pairs: Any = ()) -> Any:
    from copy import _fill  # type: ignore[attr-defined]

    return _fill(make(*arguments), state, items, pairs)


_MAKERS: dict[str, Any] = {
    "list": lambda *items: list(items),
    "dict": lambda *pairs: dict(pairs),
    "tensor": lambda data, dtype, shape: _tensor.reshape(_tensor.from_bytes(data, dtype), shape),
    "name": _found,
    "pickle": lambda data: __import__("pickle").loads(data),
    "object": _rebuilt,
}


def _packed(value: Any) -> Any:
    """A list is the name of a maker and its arguments. All else stands for itself."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is tuple:
        return tuple([_packed(item) for item in value])
    if kind is list or kind is dict:
        return [kind.__name__, *map(_packed, value if kind is list else value.items())]
    if _host.is_proxy(value):
        return ["pickle", __import__("pickle").dumps(value)]
    if hasattr(kind, "_from_elements"):  # which keeps more than a tensor's elements
        return ["object", *map(_packed, value._from_elements())]
    if isinstance(value, Tensor):
        dtype = str(value.dtype).rpartition(".")[2]
        return ["tensor", _tensor.to_bytes(value.detach()), dtype, tuple(value.shape)]
    if isinstance(value, _NAMED):
        if _found(value.__module__, value.__qualname__) is not value:
            raise TypeError(f"{value!r} cannot leave a worker, since it is not found by its name")
        return ["name", value.__module__, value.__qualname__]
    from copy import _recipe  # type: ignore[attr-defined]

    recipe = _recipe(value)
    if isinstance(recipe, str):
        return ["name", kind.__module__, recipe]
    contents = [tuple(part or ()) for part in recipe[3:5]]
    return ["object", *map(_packed, [*recipe[:3], *contents])]


def _unpacked(value: Any) -> Any:
    if type(value) is list:
        return _MAKERS[value[0]](*map(_unpacked, value[1:]))
    return tuple(map(_unpacked, value)) if type(value) is tuple else value


def _packed_error(error: BaseException) -> Any:
    """It becomes one of the nearest builtin class, if it cannot cross as it is."""
    try:
        packed = _packed(error)
        _unpacked(packed)
    except Exception:
        native: Any = next(cls for cls in type(error).__mro__ if cls.__module__ == "builtins")
        packed = _packed((RuntimeError if issubclass(native, UnicodeError) else native)(str(error)))
    return "raise", packed, _sotto.is_unsupported(error), _sotto.format_exception(error)


def _serve(channel: int, answer: Any) -> None:
    while (request := _workers.receive(channel)) is not None:
        try:
            reply = "return", _packed(answer(*_unpacked(request)))
        except BaseException as error:
            reply = _packed_error(error)
        if gap := _workers.take_gap():
            reply = _packed_error(gap)
        _flush()
        _workers.send(channel, reply)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "flush") and not getattr(stream, "closed", False):
            stream.flush()


class Worker:
    """Calling it calls `answer` in its process, which lasts until `stop`, or as long as it does."""

    _owner = None

    def __init__(self, answer: Any) -> None:
        _flush()
        self._process, self._channel = _workers.start()
        if self._process == 0:
            try:
                _serve(self._channel, answer)
            finally:
                _workers.leave()
        self._owner = _os.getpid()

    def __call__(self, *arguments: Any) -> Any:
        request, reply = _packed(arguments), None
        if self._owner == _os.getpid():
            _flush()
            try:
                _workers.send(self._channel, request)
                reply = _workers.receive(self._channel)
            finally:
                if reply is None:  # A late one would be taken for the next.
                    self.stop()
        if reply is None:
            raise RuntimeError("a worker of the DataLoader has ended unexpectedly")
        if reply[0] == "return":
            return _unpacked(reply[1])
        error, is_unsupported, text = _unpacked(reply[1:])
        if is_unsupported:
            _host.mark_unsupported(error)
        error.add_note(f"It was raised in a worker of the DataLoader:\n{text.rstrip()}")
        raise error

    def stop(self) -> None:
        if self._owner == _os.getpid():
            self._owner = None
            _workers.stop(self._process, self._channel)

    __del__ = stop
