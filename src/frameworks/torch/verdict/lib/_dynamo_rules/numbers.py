"""Numbers that come from tensors' elements. Dynamo has only a symbol for one: it is *unbacked*."""

from __future__ import annotations

import _operator
import sys

import _dynamo
import _sotto
import _tensor
import torch
from _dynamo import derived, is_backed, plain, symbol_of
from torch._api import Any, Tensor

from _dynamo_rules import reasons, values
from _dynamo_rules.names import words
from _dynamo_rules.regions import invoke
from _dynamo_rules.values import Call, as_tensor, is_array, is_data, is_known, models

_STEMS = "add sub mul matmul truediv floordiv mod pow lshift rshift and_ or_ xor lt le eq ne gt ge"
_SYMBOLS = "+ - * @ / // % ** << >> & | ^ < <= == != > >="
OPERATORS = {
    it: getattr(_operator, stem) for it, stem in zip(_SYMBOLS.split(), _STEMS.split(), strict=False)
}
COMPARISONS = words("< <= == != > >=")
_INFINITY = float("inf")

# By symbol: what an outcome compared with which constant; and the bounds that a number is known in.
_compared: dict[int, tuple[int, str, Any]] = {}
_bounds: dict[int, tuple[Any, Any]] = {}

_read: list[tuple[Any, Tensor]] = []  # elements of inputs, for which Dynamo has symbols to guard


def element(value: Any) -> Any:
    """The one element, as Dynamo has it."""
    if is_array(value) and values.holds(values.constants, value):
        return value.item()
    tensor = as_tensor(value)
    if tensor.dtype.is_complex or _tensor.count(tensor) != 1:
        return tensor.item()
    scalar = _tensor.cast(tensor.detach().reshape(()))
    number = _tensor.measure(scalar, "item") if is_known(value) else _dynamo.unbacked(scalar)
    if tensor.dtype is torch.bool:
        number = derived(bool(plain(number)), number)
    if not is_known(value):
        return number
    if not _dynamo.is_new(value):
        _dynamo.unguarded()
        _read.append((plain(number), tensor))
    return plain(number)


def reads_elements(value: Any, what: str) -> bool:
    """Whether Dynamo captures that. It does for a constant of NumPy's in any mode."""
    if _dynamo.captures_scalars() or reasons.unseen or (is_array(value) and is_known(value)):
        _dynamo.passes()
        return True
    reasons.ITEM(f"{what} reads a tensor's elements")
    return False


@models("Tensor.item numpy.ndarray.item numpy.generic.item")
def _item(call: Call) -> Any:
    if len(call.args) > 1:
        reasons.unknown("`item` of a place")
    return element(call.args[0]) if reads_elements(call.args[0], "`item`") else call.run()


@models("Tensor.tolist numpy.ndarray.tolist numpy.generic.tolist")
def _tolist(call: Call) -> Any:
    def listed(part: Tensor) -> Any:
        return [listed(row) for row in part] if part.ndim else element(part)

    tensor = as_tensor(call.args[0])
    if tensor.dtype not in (torch.int8, torch.int16, torch.int32, torch.int64):
        reasons.DATA(f"`tolist` of a tensor of {tensor.dtype}")
    elif values.has_unbacked_size(tensor):
        _dynamo.needs_value()
    elif reads_elements(tensor, "`tolist`"):
        return listed(tensor)
    return call.run()


@models("int float bool operator.index torch.sym_int torch.sym_float")
def _convert(call: Call) -> Any:
    if len(call.args) != 1 or call.kwargs:
        return call.run()
    value = call.args[0]
    if is_data(value):
        is_folded = is_array(value) and values.holds(values.constants, value)
        if is_folded and call.op == "int" and value.dtype.kind == "i":
            reasons.NON_TENSOR("`int` of one of NumPy's ints")
        if not reads_elements(value, f"`{call.op}`"):
            return call.run()
        value = element(value)
    elif symbol_of(value) and type(value) is bool and call.op == "int":
        _dynamo.needs_value()
    return derived(call.function(plain(value)), value)


def _symbolically(call: Call) -> Any:
    sources = [it for it in call.args if symbol_of(it)]
    if not sources:
        return call.run()
    return derived(call.function(*[plain(it) for it in call.args], **call.kwargs), sources[0])


_SYMBOLIC = words("sqrt log2 floor ceil trunc sin cos tan sinh cosh tanh asin acos atan")


@models("abs divmod round torch.sym_max torch.sym_min torch.sym_sqrt")
def _of_numbers(call: Call) -> Any:
    if call.op == "round" and call.args and is_array(call.args[0]):
        reasons.NUMPY("`round` of one of NumPy's numbers")
    elif call.op == "divmod" and any([symbol_of(it) or is_backed(it) for it in call.args]):
        reasons.SYMBOLIC("`divmod` is given one")
    return _symbolically(call)


@models("math")
def _of_math(call: Call) -> Any:
    is_symbolic = values.has_symbol(call.args)
    for value in call.args:
        if isinstance(value, Tensor):
            _dynamo.needs_value()
        elif is_array(value) and (_dynamo.is_new(value) or value.ndim):
            reasons.NON_TENSOR(f"`{call.name}` of one of NumPy's numbers")
        elif hasattr(type(value), "__next__"):
            reasons.ARGUMENT(f"`{call.name}` is given an iterator")
        elif call.op not in _SYMBOLIC and isinstance(value, (int, float)):
            hash(value)  # Dynamo needs the value.
    result = _symbolically(call)
    if is_symbolic and type(result) is not float and call.op not in (*_SYMBOLIC, "prod"):
        reasons.SYMBOLIC(f"`{call.name}` is given one")
    return result


def _constant_key(call: Call) -> Any:
    def key(item: Any) -> Any:
        found = item if given is None else invoke(given, item)
        if values.has_symbol(found) or any([is_data(it) for it in values.leaves(found)[:1]]):
            reasons.SYMBOLIC(f"`{call.op}` goes by keys that are no constants")
        return found

    given = call.kwargs.get("key")
    return key


@models("sorted list.sort")
def _sort(call: Call) -> Any:
    if call.op == "sort":
        values.changes(call.args[0])
    return call.function(*call.args, **{**call.kwargs, "key": _constant_key(call)})


@models("min max")
def _extreme(call: Call) -> Any:
    if call.kwargs.get("key") is not None:
        return _sort(call)
    if not call.args or values.has_unbacked_size(call.args[0]):
        return call.run()
    items = list(call.args[0] if len(call.args) == 1 else call.args)
    if any([is_data(it) for it in items]):
        _dynamo.passes()
        result = torch.as_tensor(items[0])
        for item in items[1:]:
            pair = result, torch.as_tensor(item)
            result = torch.minimum(*pair) if call.op == "min" else torch.maximum(*pair)
        return result
    if any([_dynamo.is_programs(type(it)) for it in items]):
        reasons.UNSUPPORTED(f"`{call.op}` compares objects")
    sources = [it for it in items if symbol_of(it)]
    if sources:
        _dynamo.passes()
        return derived(call.function([plain(it) for it in items]), sources[0])
    if _dynamo.has_symbols() and len(items) == 2 and type(items[0]) is type(items[1]) is int:
        return (_tensor.lesser if call.op == "min" else _tensor.greater)(*items)
    return call.function(items, **call.kwargs)


@models("range")
def _range(call: Call) -> Any:
    if any([is_data(it) for it in call.args]):
        reasons.DATA("`range` is given a tensor, or one of NumPy's numbers")
    for number, tensor in _read:
        if any([type(it) is int and plain(it) == number for it in call.args]):
            _tensor.steady_item(_tensor.steady(tensor))  # which guards it
    return call.run()


class Pointer(int):
    """Dynamo takes an address for a key, and knows nothing else of it."""


@models("Tensor.data_ptr")
def _data_ptr(call: Call) -> Any:
    if _dynamo.is_new(call.args[0]):
        return call.run()
    _dynamo.passes()
    _dynamo.unguarded()
    return Pointer(_sotto.untraced(call.function, call.args[0]))


def _decided(symbol: str, number: Any, constant: Any) -> bool:
    low, high = _bounds.get(symbol_of(number), (-_INFINITY, _INFINITY))
    if symbol in ("==", "!="):
        return low == high or not low <= constant <= high
    return OPERATORS[symbol](low, constant) == OPERATORS[symbol](high, constant)


def operate(symbol: str, a: Any, b: Any) -> Any:
    """On two numbers, of which at least one is unbacked."""
    source = a if symbol_of(a) else b
    result = OPERATORS[symbol](plain(a), plain(b))
    if symbol in COMPARISONS:
        if symbol_of(a) == symbol_of(b) or (not symbol_of(b) and _decided(symbol, a, b)):
            return result
        result = derived(result, source)
        if not symbol_of(b):
            _compared[symbol_of(result)] = symbol_of(a), symbol, b
        return result
    is_logic = type(a) is type(b) is bool and symbol in ("&", "|")
    has_int_exponent = symbol == "**" and symbol_of(b) and type(a) is type(b) is int
    if has_int_exponent or (type(source) is bool and not is_logic):
        _dynamo.needs_value()
    return derived(result, source)


# Dynamo has one symbol for all that one mask picks, where Sotto counts each time. It has a new one
# for each slice, where Sotto works the size out.
_sliced: list[int] = []
_masks: list[tuple[Tensor, int]] = []
_first_counts: dict[int, int] = {}


def note_picking(operands: list[Any], result: Any) -> None:
    masks = [it for it in operands if isinstance(it, Tensor) and it.dtype is torch.bool]
    symbols = [symbol_of(size) for size in result.shape] if isinstance(result, Tensor) else []
    if any([symbol_of(it) or (isinstance(it, Tensor) and not it.ndim) for it in operands]):
        _sliced.extend([it for it in symbols if it])
    elif len(masks) == 1 and any(symbols):
        _masks.append((masks[0], max(symbols)))
        _first_counts[max(symbols)] = [it for mask, it in _masks if mask is masks[0]][0]


def _identity(size: int) -> int:
    return _first_counts.get(symbol_of(size), symbol_of(size))


def compare_shapes(symbol: str, a: Any, b: Any) -> Any:
    pairs = [(m, n) for m, n in zip(a, b, strict=False) if _identity(m) != _identity(n)]
    result = OPERATORS[symbol](*[[plain(size) for size in shape] for shape in (a, b)])
    return derived(result, pairs[0][not symbol_of(pairs[0][0])]) if pairs else result


def check_loss(name: str, operands: Any) -> None:
    """One over classes needs the size of its weights. Any other compares input and target."""
    tensors = [it for it in operands if isinstance(it, Tensor)]
    if name.lower().replace("_", "").removesuffix("loss") in ("crossentropy", "nll"):
        is_needed = any([values.has_unbacked_size(it) for it in tensors[2:]])
    else:
        is_needed = bool(symbol_of(compare_shapes("==", tensors[0].shape, tensors[1].shape)))
        is_needed |= any([symbol_of(size) in _sliced for size in tensors[0].shape])
    if is_needed:
        _dynamo.needs_value()


def assume(outcome: Any) -> None:
    """The graph checks it when it runs, and from here on Dynamo takes it for true."""
    _dynamo.passes()
    if symbol_of(outcome) in _compared:
        number, symbol, constant = _compared[symbol_of(outcome)]
        low, high = _bounds.get(number, (-_INFINITY, _INFINITY))
        margin = 1e-9 if len(symbol) == 1 else 0
        if symbol in (">", ">=", "=="):
            low = max(low, constant + margin)
        if symbol in ("<", "<=", "=="):
            high = min(high, constant - margin)
        _bounds[number] = low, high


@models("torch: _assert _assert_async _check _check_value _check_index _check_is_size")
def _check(call: Call) -> Any:
    holds = call.argument(0, "cond")
    if symbol_of(holds) or isinstance(holds, Tensor):
        return assume(holds)
    return call.run()


@models("random.Random: random uniform randint randrange")
def _draw(call: Call) -> Any:
    """Dynamo draws before each run, and gives the graph the number as a tensor."""
    if values.has_symbol(call.args):
        reasons.SYMBOLIC(f"`{call.name}` is given one")
    _dynamo.passes()
    is_int = call.op in ("randint", "randrange")
    least = call.args[1] if len(call.args) > 2 else 0
    number = torch.tensor(least, dtype=torch.int64 if is_int else torch.float64)
    values.drawn.append(number)
    return number


@models("random.Random: seed shuffle sample")
def _reorder(call: Call) -> Any:
    """Dynamo does this while it compiles. Any order is as good to a dry run."""
    _dynamo.passes()
    if call.op == "sample":
        return list(call.args[1])[: call.argument(2, "k")]
    return None


# Where each of NumPy's has its size.
_SIZES = {"normal": 3, "randint": 3, "random": 1, "uniform": 3}


@models("numpy.random.RandomState")
def _draw_array(call: Call) -> Any:
    """Dynamo draws with PyTorch's generator, in place of NumPy's global one."""
    numpy = sys.modules["numpy"]
    is_global = bool(call.args) and call.args[0] is numpy.random.seed.__self__
    if not is_global or call.op not in (*_SIZES, "rand", "randn", "seed", "shuffle"):
        reasons.NUMPY(f"`{call.name}`")
        return call.run()
    if call.op in ("seed", "shuffle"):
        return _dynamo.passes()
    size = call.argument(_SIZES[call.op], "size") if call.op in _SIZES else call.args[1:] or None
    if size is None:
        reasons.DATA(f"`{call.name}` gives one of Python's numbers")
        return call.run()
    _dynamo.passes()
    return numpy.zeros(size, "int64" if call.op == "randint" else "float64")
