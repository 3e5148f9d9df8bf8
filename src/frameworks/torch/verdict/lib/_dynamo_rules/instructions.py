"""The rules for instructions other than calls."""

from __future__ import annotations

import _operator

import _dynamo
import torch
from _dynamo import derived, is_new, is_programs, plain, symbol_of
from _sotto import FunctionType
from torch._api import Any, Tensor

from _dynamo_rules import numbers, ops, reasons, values
from _dynamo_rules.names import words
from _dynamo_rules.values import changes, holds, is_array, is_data, is_known, is_lazy_text, leaves

_ARRAY_ATTRIBUTES = words("base ctypes data dtype flags flat")  # that Dynamo lacks
_EXCEPTION_ATTRIBUTES = words("__cause__ __class__ __context__ __traceback__ args with_traceback")
_ITERATORS = words("count range_iterator tuple_iterator")  # that Dynamo takes from outside
_IN_PLACE = {
    symbol: getattr(_operator, f"i{function.__name__.rstrip('_')}")
    for symbol, function in numbers.OPERATORS.items()
    if symbol not in numbers.COMPARISONS
}


class Doing:
    """An operand that has the instruction call a function in place of what it would do."""

    def __init__(self, function: Any) -> None:
        vars(self)["function"] = function

    def _do(self, *operands: Any) -> Any:
        return vars(self)["function"]()


_SPECIAL = [it.__name__.rstrip("_") for it in numbers.OPERATORS.values()]
for _stem in [*_SPECIAL, *"neg pos invert getitem setitem setattr format".split()]:
    setattr(Doing, f"__{_stem}__", Doing._do)


# Attributes and items


def _falls_to_getattr(owner: Any, name: str) -> bool:
    return not hasattr(type(owner), name) and name not in getattr(owner, "__dict__", ())


def get_attribute(name: str, owner: Any) -> None:
    kind = type(owner)
    if isinstance(owner, Tensor):
        if name == "grad_fn" and not owner.is_leaf:
            reasons.ATTRIBUTE("`grad_fn` of a computed tensor")
        elif name == "nbytes" and values.has_symbol(owner.shape):
            reasons.SYMBOLIC("`nbytes` of a tensor that has one for a size")
    elif isinstance(owner, torch.nn.Module):
        if values.has_rnn_class(owner):
            reasons.RNN(f"`{name}` of a `{kind.__name__}` is read")
        elif not is_new(owner) and "_modules" not in vars(owner):
            reasons.ATTRIBUTE("the module never called `Module.__init__`")
        elif name.startswith("_") and name.endswith("_hooks"):
            reasons.unknown("a module's table of hooks")
    elif is_array(owner):
        if name in _ARRAY_ATTRIBUTES:
            reasons.ATTRIBUTE(f"`{name}` of an array")
    elif values.is_a(owner, "Logger"):
        reasons.LOGGING(f"`{name}` of a logger is used")
    elif isinstance(owner, BaseException):
        if name not in _EXCEPTION_ATTRIBUTES and hasattr(OSError, name):
            reasons.unknown(f"`{name}` of an exception")
    elif is_programs(kind) and hasattr(kind, "__getattr__") and _falls_to_getattr(owner, name):
        if type(kind.__getattr__) is not FunctionType:
            reasons.ATTRIBUTE(f"`{kind.__name__}.__getattr__` is no Python function")


def _set_data(tensor: Tensor, data: Tensor) -> None:
    _dynamo.passes()
    is_as_symbolic = values.has_symbol(data.shape) == values.has_symbol(tensor.shape)
    if is_as_symbolic and data.shape == tensor.shape:
        tensor.detach().copy_(data.detach())
    else:
        reasons.unknown("`data` of another shape")


def set_attribute(name: str, value: Any, owner: Any) -> Any:
    if isinstance(owner, type) and values.is_torchs(owner):
        reasons.MUTATION("one of PyTorch's classes is changed")
    elif not isinstance(owner, Tensor):
        changes(owner, value)
        if values.has_unbacked(value) and values.is_torchs(type(owner)) and name in vars(owner):
            reasons.unknown(f"a number that came from a tensor as `{name}`")
    elif name == "requires_grad":
        ops.needs_gradient(owner, value)
    elif name == "data" and isinstance(value, Tensor):
        if is_new(owner) or value.dtype is not owner.dtype:
            reasons.MUTATION("`data` of a computed tensor is set, or to another dtype")
        else:
            return Doing(lambda: _set_data(owner, value))
    return None


def set_global(_: object, value: Any) -> None:
    values.escapes(value)
    if values.regions:
        reasons.SIDE_EFFECT("a global is set")


def _indexed(container: Any, key: Any) -> Any:
    try:
        result = ops.as_numpy_does(is_array(container), lambda: container[key])
    except IndexError:
        reasons.EXCEPTION("an index is out of range while Dynamo compiles")
        raise
    if _dynamo.measured():
        numbers.note_picking(leaves(key), result)
    return ops.specialize(result)


def _check_place(container: Any, key: Any) -> None:
    """PyTorch's containers are Python to Dynamo, as lists are."""
    if isinstance(container, (list, tuple, torch.nn.Module)):
        if is_programs(getattr(type(container), "__getitem__", None)):
            return
        if any([symbol_of(it) or (is_data(it) and not is_known(it)) for it in leaves(key)]):
            _dynamo.needs_value()


def get_item(_: object, container: Any, key: Any) -> Any:
    if is_data(container):
        ops.check_index(container, key, True)
        return Doing(lambda: _indexed(container, key))
    if is_lazy_text(container):
        reasons.TEXT("a string that is formatted only later is cut")
    _check_place(container, key)
    return Doing(lambda: _indexed(container, key)) if type(container) is torch.Size else None


def set_item(_: object, value: Any, container: Any, key: Any) -> Any:
    changes(container, value)
    _check_place(container, key)
    if is_data(container):
        ops.check_index(container, key, False)
        if symbol_of(value):
            return Doing(lambda: container.__setitem__(key, plain(value)))
    elif type(container) is bytearray and not is_new(container):
        reasons.MUTATION("a `bytearray` from outside is changed")
    elif type(container).__name__ == "_Environ":
        reasons.SKIPPED("the environment is changed")
    return None


# Operators


def _on_data(function: Any, a: Any, b: Any) -> Any:
    if isinstance(a, Tensor) or isinstance(b, Tensor):  # so that no scalar's value is guarded
        a, b = [values.as_tensor(it) if is_array(it) and not it.ndim else it for it in (a, b)]
    result = ops.as_numpy_does(is_array(a) or is_array(b), lambda: function(plain(a), plain(b)))
    return values.fold(result, [a, b]) if values.constants else result


def _operate(symbol: str, function: Any, a: Any, b: Any) -> Any:
    if numbers.Pointer in (type(a), type(b)):
        reasons.UNSUPPORTED("an address is an operand")
    if is_data(a) or is_data(b):
        is_drawn = [holds(values.drawn, it) or not is_data(it) for it in (a, b)]
        if all(is_drawn) and symbol not in numbers.COMPARISONS:
            reasons.RANDOM("one of Python's is in arithmetic with no tensor")
        for other in (a, b):
            is_object = is_programs(type(other)) and not isinstance(other, (int, float, Tensor))
            if is_object and (symbol not in numbers.COMPARISONS or other is b):
                reasons.ARGUMENT(f"an operator is given a tensor and a `{type(other).__name__}`")
        return Doing(lambda: _on_data(function, a, b))
    if (symbol_of(a) or symbol_of(b)) and all([isinstance(it, (int, float)) for it in (a, b)]):
        return Doing(lambda: numbers.operate(symbol, a, b))
    if symbol in ("==", "!=") and type(a) is type(b) is torch.Size and _dynamo.measured():
        return Doing(lambda: numbers.compare_shapes(symbol, a, b))
    if symbol == "%" and isinstance(a, str) and values.has_symbol(b):
        reasons.SYMBOLIC("`%` formats one")
    if is_lazy_text(a) or is_lazy_text(b):
        reasons.TEXT("a string that is formatted only later is an operand")
    return None


def binary(symbol: str, a: Any, b: Any) -> Any:
    return _operate(symbol, numbers.OPERATORS[symbol], a, b)


def in_place(symbol: str, a: Any, b: Any) -> Any:
    if isinstance(a, (list, set, dict)) or is_data(a):
        changes(a)
    return _operate(symbol, _IN_PLACE[symbol], a, b)


def unary(symbol: object, value: Any) -> Any:
    if holds(values.drawn, value):
        reasons.RANDOM("one of Python's is in arithmetic with no tensor")
    elif symbol_of(value) and symbol == "-" and type(value) is not bool:
        return Doing(lambda: derived(-plain(value), value))
    elif symbol_of(value):
        _dynamo.needs_value()
        return plain(value)
    return None


# Control


def test(is_assertion: bool, value: Any) -> Any:
    if type(value) is numbers.Pointer:
        reasons.UNSUPPORTED("an address is tested")
    if not (symbol_of(value) or is_data(value)):
        return None
    if is_assertion and not is_array(value):
        numbers.assume(value)
        return True
    if is_data(value):
        reasons.BRANCH(
            "NumPy's numbers are tensors to Dynamo" if is_array(value) else "on a tensor"
        )
        return None
    if not reasons.unseen:
        _dynamo.needs_value()
    return plain(value)


_delegations: list[int] = []  # the `yield from`s that are under way, but for those of generators


def delegate(place: int, iterator: Any = None) -> None:
    """Before a `yield from`, and with no iterator after it."""
    if iterator is None and place in _delegations:
        _delegations.remove(place)
    elif iterator is not None and type(iterator).__name__ != "generator":
        _delegations.append(place)


def throw(_: object, exception: Any) -> None:
    if isinstance(exception, BaseException) and not is_new(exception):
        reasons.EXCEPTION("an exception that was made outside is raised")


def fail_assertion(_: object) -> None:
    reasons.EXCEPTION("an assertion fails while Dynamo compiles")


def iterate(_: object, iterable: Any) -> None:
    kind = type(iterable)
    if is_data(iterable):
        if iterable.ndim and symbol_of(iterable.shape[0]):
            _dynamo.needs_value()
    elif is_new(iterable) or is_programs(kind):
        return
    elif kind.__name__ in ("dict_values", "dict_items") or (
        hasattr(kind, "__next__") and kind.__name__ not in _ITERATORS
    ):
        reasons.ITERATOR(f"a `{kind.__name__}` from outside is read")
    elif kind is set and any([isinstance(it, Tensor) for it in iterable]):
        reasons.ITERATOR("a set of tensors from outside is read")


def enter(_: object, manager: Any) -> None:
    kind = type(manager)
    if not is_new(manager) and values.is_torchs(kind) and kind.__name__ != "autocast":
        reasons.CONTEXT(f"a `{kind.__name__}` that was made outside is entered")


def _later() -> str:
    _dynamo.passes()
    values.formatted.append(True)
    return values.LATER


def _is_shown_later(value: Any) -> bool:
    return values.has_symbol(value) or any([is_data(it) or symbol_of(it) for it in leaves(value)])


def format_value(converts: bool, value: Any, spec: str | None) -> Any:
    if _dynamo.is_backed(value):
        if spec and not spec.strip("<>^").isdigit():
            reasons.SYMBOLIC("one is given a format")
    elif not converts and _is_shown_later(value):
        return Doing(_later)
    elif values.has_symbol(value):
        reasons.SYMBOLIC("`repr` is given one")
    elif values.is_shown_as_record(value):
        reasons.SKIPPED("a dataclass is formatted")
    elif is_programs(getattr(type(value), "__format__", None)):
        reasons.unknown("an object's own `__format__`")
    return None


@values.models("str.format")
def _format(call: values.Call) -> Any:
    return _later() if _is_shown_later([call.args, call.kwargs]) else call.run()


def returned(result: Any) -> None:
    torch.is_grad_enabled()  # Dynamo guards both modes, whether or not an op heeds them.
    torch.is_autocast_cache_enabled()
    if torch.is_autocast_enabled("cpu"):
        torch.get_autocast_dtype("cpu")
    values.escapes(result, True)
    if _delegations:
        reasons.ITERATOR("a generator is left within `yield from`, and cannot be closed")
