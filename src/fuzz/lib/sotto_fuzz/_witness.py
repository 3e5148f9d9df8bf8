"""Records all that one run of a program does, as data that the comparator can walk.

The two runs share no objects, not even classes, and later calls change what earlier ones returned.
So after each call, whatever it could reach is copied into lists, dicts, numbers and tensors.
"""

from __future__ import annotations

import gc
import io
import itertools
from collections import deque
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from types import GeneratorType

import _capture
import _sotto
import paddle
from paddle.jit.sot import symbolic_translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

api: Any = paddle

_PLAIN = (type(None), bool, int, float, str, bytes, range, type(api.float32))
_VIEWS = tuple(type(getattr({}, name)()) for name in ("keys", "values", "items"))
_COLLECTIONS: tuple[Any, ...] = (list, set, deque, bytearray, *_VIEWS)
_MOST_ITEMS_DRAWN = 4
_EVENTS = ("translations", "hits", "breaks", "fallbacks", "backward_runs", "kernels_compiled")


def _tensors_in(value: object, outer: tuple[int, ...] = ()) -> Iterator[Any]:
    if isinstance(value, api.Tensor):
        yield value
    elif isinstance(value, (list, tuple)) and id(value) not in outer:
        for item in value:
            yield from _tensors_in(item, (*outer, id(value)))


def _public(namespace: Any) -> dict[str, object]:
    return {name: value for name, value in namespace.items() if not name.startswith("_")}


def _variables(function: Any) -> dict[str, object]:
    variables = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            variables[name] = cell.cell_contents
        except ValueError:
            continue  # not yet assigned, or deleted
    return variables


def _is_mortal(value: object) -> bool:
    """Whether the program sees it die, so that the witness must not hold it."""
    if isinstance(value, GeneratorType):
        return value.__name__ == "tenancy"
    return hasattr(type(value), "is_mortal")


@contextmanager
def _own_lifetimes() -> Iterator[None]:
    """No program decides when cycles are collected, so that waits until its run is over."""
    gc.disable()
    with api.enable_grad():  # a generator may yet put back the mode that it found
        try:
            yield
        finally:
            _capture.clear_cache()
            gc.collect()
            gc.enable()


class _Snapshot:
    """Copies values as they are now. `identities` numbers the objects met, and so shows sharing."""

    def __init__(self, witness: Witness) -> None:
        self.witness = witness
        self.identities: list[int] = []
        self.copied: set[int] = set()

    def copy(self, value: Any) -> object:
        if type(value) in _PLAIN:
            return value
        if _is_mortal(value):
            return type(value).__name__
        if isinstance(value, int):
            return {type(value).__name__: int(value)}
        if type(value) is slice:  # its bounds may be anything
            return {"slice": self.copy((value.start, value.stop, value.step))}
        if isinstance(value, (tuple, frozenset)):
            items = tuple([self.copy(item) for item in value])
            return items if type(value) is tuple else {type(value).__name__: items}
        number = self.witness.number_of(value)
        self.identities.append(number)
        if number in self.copied:
            return f"object {number} again"
        self.copied.add(number)
        return self.contents(value)

    def each(self, namespace: Any) -> dict[object, object]:
        return {key: self.copy(value) for key, value in namespace.items()}

    def contents(self, value: Any) -> object:
        if isinstance(value, api.Tensor):
            return self.tensor(value)
        if isinstance(value, _COLLECTIONS):
            items = [self.copy(item) for item in value]
            return items if type(value) is list else {type(value).__name__: items}
        if isinstance(value, dict):
            return (
                self.each(value)
                if all(type(key) in _PLAIN for key in value)
                else self.copy(tuple(value.items()))
            )
        if isinstance(value, BaseException):
            return self.exception(value)
        if isinstance(value, _sotto.FunctionType) and self.witness.owns(value):
            return self.each({"defaults": value.__defaults__, **_variables(value)})
        if isinstance(value, type):
            return self.each(_public(vars(value))) if self.witness.owns(value) else value.__name__
        if hasattr(type(value), "state_dict"):  # its keys are numbered by what was made before
            return [self.tensor(tensor) for tensor in _tensors_in([*value.state_dict().values()])]
        return self.instance(value) if self.witness.owns(type(value)) else type(value).__name__

    def tensor(self, tensor: Any) -> object:
        grad = tensor.grad
        return {
            "elements": tensor.detach().clone(),
            "stop_gradient": tensor.stop_gradient,
            "is_leaf": tensor.is_leaf,
            "is_contiguous": tensor.is_contiguous(),
            "grad": grad if grad is None else (grad.detach().clone(), grad.stop_gradient),
        }

    def exception(self, error: BaseException) -> object:
        lines = []
        entry: Any = error.__traceback__
        while entry is not None:
            if entry.tb_code.co_filename == self.witness.file:
                lines.append(entry.tb_lineno)
            entry = entry.tb_next
        links = self.each({"cause": error.__cause__, "context": error.__context__})
        return {"type": type(error).__name__, "message": str(error), "lines": lines, **links}

    def instance(self, value: object) -> object:
        slots = [name for name in getattr(type(value), "__slots__", ()) if hasattr(value, name)]
        attributes = {name: getattr(value, name) for name in slots}
        return self.each({"class": type(value), **attributes, **getattr(value, "__dict__", {})})


class Witness:
    """Watches one run."""

    def __init__(self, *, is_captured: bool, backward: bool, has_finalizers: bool = False) -> None:
        self.is_captured, self.backward, self.has_finalizers = is_captured, backward, has_finalizers
        self.record: dict[str, object] = {}
        self.counts = dict.fromkeys(("calls", "returned", "unbroken", "cached", *_EVENTS), 0)
        self.numbers: dict[int, int] = {}
        self.met: list[Any] = []  # kept alive, so that no address is used twice
        self.printed = io.StringIO()
        self.file = ""
        self.globals: dict[str, Any] = {}

    def number_of(self, value: object) -> int:
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.met)
            self.met.append(value)
        return self.numbers[id(value)]

    def owns(self, definition: Any) -> bool:
        """Whether a class or function is the program's, rather than the library's."""
        return bool(definition.__module__ == self.globals.get("__name__"))

    def note(self, title: str, values: dict[str, object]) -> None:
        snapshot = _Snapshot(self)
        self.record[title] = {
            **snapshot.each(values),
            "globals": snapshot.each(_public(self.globals)),
            "printed": self.printed.getvalue(),
            "modes": (api.get_rng_state(), api.is_grad_enabled(), api.get_default_dtype()),
            "identities": snapshot.identities,
        }

    def call(self, run: Any, function: Any, args: Any, kwargs: Any) -> object:
        before = _capture.counts()
        outcome: dict[str, object] = {}
        try:
            outcome["returned"] = run(*args, **kwargs)
            for result in _tensors_in(outcome["returned"]) if self.backward else ():
                if not result.stop_gradient:
                    result.backward(retain_graph=True)
        except Exception as error:
            outcome["raised"] = error
        self.count(before, "returned" in outcome)
        reach = {"args": args, "kwargs": kwargs, "state": function}
        self.note(f"call {self.counts['calls']}", outcome | reach)
        return outcome.get("returned")

    def count(self, before: dict[str, int], has_returned: bool) -> None:
        now = _capture.counts()
        events = {name: now[name] - before[name] for name in _EVENTS}
        is_whole = not events["breaks"] and not events["fallbacks"]
        is_cached = events["hits"] > 0 and not events["translations"]
        verdicts = {"calls": 1, "returned": has_returned, "unbroken": is_whole, "cached": is_cached}
        for name, count in (events | verdicts).items():
            self.counts[name] += count

    def capture(self, function: Any) -> Callable[..., object]:
        """Wraps a function. If a call of it raises, that is recorded, and the call gives None."""
        run = symbolic_translate(function) if self.is_captured else function
        return lambda *args, **kwargs: self.call(run, function, args, kwargs)

    def rest_of_iterators(self) -> list[object]:
        """An iterator shows where it stands only by being used up."""
        rests: list[object] = []
        for iterator in [value for value in self.met if hasattr(type(value), "__next__")]:
            try:
                rests.append(tuple(itertools.islice(iterator, _MOST_ITEMS_DRAWN)))
            except Exception as error:
                rests.append(error)
        return rests

    def shared_memory(self) -> list[object]:
        """Overwrites each tensor in turn. What is left in them shows which share memory."""
        tensors = [value.detach() for value in self.met if isinstance(value, api.Tensor)]
        for number, tensor in enumerate(tensors):
            with suppress(ValueError):  # its own elements overlap
                tensor.fill_(number % 2 if tensor.dtype is api.bool else number % 100)
        return list(tensors)

    def watch(self, play: Any) -> dict[str, object]:
        with _own_lifetimes() if self.has_finalizers else nullcontext():
            self.follow(play)
            self.met.clear()
        return self.record

    def follow(self, play: Any) -> None:
        self.file, self.globals = play.__code__.co_filename, play.__globals__
        original, dtype = dict(self.globals), api.get_default_dtype()
        api.seed(0)
        with redirect_stdout(self.printed), api.enable_grad():
            try:
                ending = {"returned": play(self.capture)}
            except Exception as error:
                ending = {"raised": error}
            ending["iterators"] = self.rest_of_iterators()
        self.counts["finished"] = int("returned" in ending)
        self.note("end", ending | {"objects": tuple(self.met)})
        self.record["shared memory"] = self.shared_memory()
        self.globals.clear()
        self.globals.update(original)
        api.set_default_dtype(dtype)
