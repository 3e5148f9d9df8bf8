"""The kinds of value that Dynamo tells apart, and the rules' notes on this trace's values."""

from __future__ import annotations

import _dynamo
import torch
from _dynamo import is_new, symbol_of
from torch._api import Any, Tensor

from _dynamo_rules import reasons
from _dynamo_rules.names import words

# Tensors and arrays, known by identity.
constants: list[
    Any
] = []  # of one element, that come from Python's numbers alone: Dynamo folds them
written: list[Any] = []  # from outside, and since changed in place
drawn: list[Any] = []  # that stand for Python's random numbers
made_leaves: list[Any] = []  # that the function has made need a gradient

# Stands in a string for a value that Dynamo formats only once the graph has run.
LATER = "\ufffc"
formatted: list[bool] = []

_ENDLESS = 1000


def holds(values: list[Any], value: object) -> bool:
    for each in values:
        if each is value:
            return True
    return False


def is_array(value: object) -> bool:
    """NumPy's scalars are tensors to Dynamo, just as its arrays are."""
    return hasattr(type(value), "__sotto_tensor__")


def is_data(value: object) -> bool:
    return isinstance(value, Tensor) or is_array(value)


def as_tensor(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else value.__sotto_tensor__()


def is_known(value: Any) -> bool:
    """Whether Dynamo has the one element while it compiles, or a symbol that it can guard."""
    if is_new(value):
        return holds(constants, value)
    if holds(written, value) or value.ndim:
        return False
    return is_array(value) or value.dtype is torch.int64 or value.dtype is torch.float64


def is_lazy_text(value: object) -> bool:
    return bool(formatted) and type(value) is str and LATER in value


def leaves(value: Any) -> list[Any]:
    """What a nest of lists, tuples, dicts and slices holds."""
    if isinstance(value, dict):
        value = list(value.values())
    elif type(value) is slice:
        return [value.start, value.stop, value.step]
    elif not isinstance(value, (list, tuple)):
        return [value]
    return [leaf for part in value for leaf in leaves(part)]


def has_symbol(value: Any) -> bool:
    """Whether it is or holds a number that is no constant to Dynamo, though it may be guarded."""
    return _dynamo.has_symbols() and any([_dynamo.is_backed(it) for it in leaves(value)])


def has_unbacked(value: Any) -> bool:
    return bool(_dynamo.measured()) and any([symbol_of(it) for it in leaves(value)])


def has_unbacked_size(value: Any) -> bool:
    return is_data(value) and any([symbol_of(size) for size in value.shape])


def fold(result: Any, operands: list[Any]) -> Any:
    """Notes the result as a constant, if it is one."""
    if is_data(result) and not has_unbacked_size(result) and result.ndim < 2:
        for operand in operands:
            if symbol_of(operand) or (is_data(operand) and not holds(constants, operand)):
                return result
        if result.ndim == 0 or result.shape[0] == 1:
            constants.append(result)
    return result


# The functions that Dynamo traces as graphs of their own, the innermost last. Each has the objects
# that it was given, and says whether it may write to such a tensor.
regions: list[tuple[list[Any], bool]] = []


# The library's objects that Dynamo can make again once the graph has run, and some that it cannot.
_REBUILT = words("""
    Counter Match NoneType OrderedDict Pattern Pointer SimpleNamespace Size bool bytearray bytes
    complex count defaultdict deque device dict dict_items dict_keys dict_values dtype ellipsis
    filter finfo float frozenset function iinfo int itemgetter list list_iterator
    list_reverseiterator map method no_grad nullcontext object partial product range reversed
    set slice str tuple_iterator zip""")
_NOT_REBUILT = words("accumulate cycle enumerate islice _GeneratorContextManager Handle")


def _check_rebuilt(value: Any, is_result: bool) -> None:
    name = type(value).__name__
    if name == "generator":  # Dynamo runs it to its end.
        is_run = is_result and _dynamo.is_programs(value.gi_code)
        if not is_run or len(list(zip(range(_ENDLESS), value, strict=False))) == _ENDLESS:
            reasons.ITERATOR("a generator outlasts the call")
    elif name in _NOT_REBUILT or (name == "OrderedDict" and hasattr(value, "_metadata")):
        reasons.ITERATOR(f"this `{name}` outlasts the call")
    elif not (name in _REBUILT or is_array(value) or isinstance(value, (type, BaseException))):
        if not isinstance(value, (tuple, torch.nn.Module)) and not is_a(value, "Distribution"):
            reasons.unknown(f"a `{name}` that outlasts the call")


def escapes(value: Any, is_result: bool = False) -> None:
    """It is returned, or stored where it outlasts the call."""
    waiting = [value]
    seen: list[Any] = []
    while waiting:
        part = waiting.pop()
        if isinstance(part, Tensor):
            if part.requires_grad and made_leaves:  # which guards it, as Dynamo does
                reasons.AUTOGRAD("a result follows from a tensor that was made to need a gradient")
        elif is_new(part) and not holds(seen, part):
            seen.append(part)
            if _dynamo.is_programs(type(part)):
                waiting += getattr(part, "__dict__", {}).values()
            else:
                _check_rebuilt(part, is_result)
            if isinstance(part, (dict, list, tuple)):
                waiting += dict.values(part) if isinstance(part, dict) else part


def changes(target: Any, stored: Any = None) -> None:
    if stored is not None and not is_new(target):
        escapes(stored)
    if is_data(target) and not is_new(target) and not holds(written, target):
        written.append(target)
    elif type(target) is dict and not is_new(target):
        tuple(target)  # Dynamo guards its keys.
    if regions and (not is_new(target) or holds(regions[-1][0], target)):
        if not is_data(target):
            reasons.SIDE_EFFECT(f"a `{type(target).__name__}` from outside the function is changed")
        elif not regions[-1][1]:
            reasons.BRANCHES("one writes to a tensor that it was given")


def is_shown_as_record(value: object) -> bool:
    kind = type(value)
    return hasattr(kind, "__dataclass_fields__") and not _dynamo.is_programs(kind.__str__)


def is_torchs(kind: type) -> bool:
    return not _dynamo.is_programs(kind) and _dynamo.name_of(kind).startswith(("torch.", "Tensor"))


def is_a(value: object, name: str) -> bool:
    """Whether it is an instance of the library's class of this name, which may not be loaded."""
    for ancestor in type(value).__mro__:
        if ancestor.__name__ == name and not _dynamo.is_programs(ancestor):
            return True
    return False


def has_rnn_class(value: object) -> bool:
    return is_a(value, "RNNBase")


class Call:
    """One call of the library. The receiver of a method is its first argument."""

    def __init__(self, name: str, function: Any, args: Any, kwargs: dict[str, Any]) -> None:
        self.name, self.function, self.args, self.kwargs = name, function, args, kwargs
        self.op = name.rpartition(".")[2]

    def run(self) -> Any:
        return self.function(*self.args, **self.kwargs)

    def argument(self, place: int, keyword: str, default: Any = None) -> Any:
        return self.args[place] if place < len(self.args) else self.kwargs.get(keyword, default)


MODELS: dict[str, Any] = {}


def models(names: str) -> Any:
    """Decorates a function that takes the Call, and does what Dynamo would."""
    return lambda model: MODELS.update(dict.fromkeys(words(names), model)) or model
