"""Finds the rule for a call, and has those for the builtins and the standard modules."""

from __future__ import annotations

import _capture
import _dynamo
import _sotto
import torch
from _dynamo import is_new, is_programs, name_of
from _sotto import FunctionType, MethodType
from torch._api import Any, Tensor

from _dynamo_rules import instructions, modules, names, ops, reasons, regions, values
from _dynamo_rules.names import words
from _dynamo_rules.regions import invoke
from _dynamo_rules.values import MODELS, Call, leaves, models

_SEE_FRAME = words("super locals vars")  # so nothing may come between them and their caller
_ITERATING = words("all any enumerate iter len list map next reversed set sorted sum tuple zip")
_MUTATING = words("""
    add append appendleft clear discard extend insert pop popitem popleft remove reverse
    setdefault sort update __setitem__""")
_FOLDED = words("bytearray bytes chr complex copy.deepcopy")  # so they take only constants
_KEEP_TEXT = words("append appendleft dict insert isinstance setattr setdefault update")
_SYMBOLIC = ("torch.Size", "torch.distributions", "torch.utils._pytree")  # take any number
_SILENT = words("print warn debug info warning error")  # The dry run can do without them.


def _method_name(function: Any, owner: Any) -> str | None:
    own = name_of(function, owner) if isinstance(owner, type) else None
    return own or name_of(function, type(owner))


def _run_plain(call: Call) -> Any:
    for argument in call.args:
        if values.is_lazy_text(argument) and call.op not in _KEEP_TEXT:
            reasons.TEXT(f"`{call.name}` is given a string that is formatted only later")
        elif call.name in _FOLDED and values.has_symbol(argument):
            reasons.SYMBOLIC(f"`{call.name}` is given one")
        elif call.name.startswith(("str.", "re.", "os.")) and _dynamo.is_backed(argument):
            reasons.unknown(f"`{call.name}` of a symbolic number")
        elif call.name in _ITERATING and not (call.op == "len" and values.is_data(argument)):
            instructions.iterate(None, argument)
    takes_symbols = not call.name.startswith(("torch.", "Tensor.")) or call.name.startswith(
        _SYMBOLIC
    )
    if not takes_symbols and values.has_unbacked([call.args, call.kwargs]):
        reasons.unknown(f"`{call.name}` of a number that came from a tensor")
    if call.op in _MUTATING and "." in call.name and call.args:
        values.changes(call.args[0], call.args[1:])
    measured = _dynamo.measured()
    result = ops.run_on_fakes(call) if call.name.startswith("Tensor") else call.run()
    if _dynamo.measured() > measured and call.name.startswith("torch.nn.utils"):
        reasons.unknown(f"`{call.name}`, whose result depends on data")
    if call.op in ("sample", "rsample") and values.has_symbol(getattr(result, "shape", ())):
        if values.is_a(call.args[0], "Beta") or values.is_a(call.args[0], "Dirichlet"):
            reasons.SYMBOLIC("this distribution is sampled at a size that is one")
    return result


def _rule_of(name: str, function: Any) -> Any:
    """What to do with the Call, or None to let it be."""
    home = name.rpartition(".")[0]
    model = MODELS.get(home if home in ("math", "numpy.random.RandomState") else name)
    outcome = names.outcome_of(name)
    if model or outcome is names.OP:
        return model or ops.run_op
    if name.startswith("torch.nn.") and outcome is names.PASSES:
        is_class = isinstance(function, type) and issubclass(function, torch.nn.Module)
        if is_class or (name.endswith(".__init__") and name != "torch.nn.Module.__init__"):
            return modules.construct
    if outcome is names.PASSES:
        return _run_plain
    if isinstance(outcome, reasons.Reason):
        outcome(f"`{name}` is called")
        if reasons.unseen and name.rpartition(".")[2] in _SILENT:
            return lambda call: _dynamo.passes()
    elif name not in _SEE_FRAME and not name.startswith("dynamo_rules"):
        reasons.unknown(f"`{name}`")
    return None


def _is_decorated(function: Any) -> bool:
    """Whether the library has wrapped it for the program, as `no_grad()` does."""
    inner = getattr(function, "__wrapped__", None)
    inner = getattr(inner, "__func__", inner)
    is_programs_own = is_programs(inner) or isinstance(inner, (torch.nn.Module, _capture.Captured))
    return inner is not None and (is_programs_own or is_new(function) or _is_decorated(inner))


def _through_wrapper(function: Any, bound: tuple[Any, ...]) -> Any:
    """For a callable of the library's that passes the call on."""
    if type(function).__name__ == "partial":
        return lambda *args, **kwargs: invoke(
            function.func, *function.args, *bound, *args, **{**function.keywords, **kwargs}
        )
    if hasattr(function, "cache_info"):  # Dynamo takes no notice of the cache.
        return lambda *args, **kwargs: invoke(function.__wrapped__, *bound, *args, **kwargs)
    return None


def call(callee: Any, *receiver: Any) -> Any:
    """A receiver will be the first argument of whatever takes the callee's place."""
    function = callee
    bound: tuple[Any, ...] = ()
    if type(callee) is MethodType:
        function, bound = callee.__func__, (callee.__self__,)
    kind = type(function)
    if isinstance(function, type):
        if is_programs(kind.__call__):
            reasons.UNSUPPORTED("a class whose metaclass has its own `__call__`")
        if is_programs(function) or issubclass(function, BaseException):
            return None
    elif is_programs(function):
        if not hasattr(function, "_is_constant"):
            return None
        return lambda *args, **kwargs: regions.run_unseen(function, (*bound, *args), kwargs)
    elif is_programs(kind) or isinstance(function, (torch.nn.Module, _capture.Captured)):
        return None
    elif kind is FunctionType and "__fields__" in function.__globals__:  # a dataclass's `__init__`
        return None
    elif kind.__name__ == "partial" or _is_decorated(function):
        return _through_wrapper(function, bound)
    owners = (*bound, *receiver)
    if owners and isinstance(owners[0], BaseException):
        return None
    if kind.__module__ == "typing":
        return reasons.UNSUPPORTED("an alias of `typing` is called")
    if owners and type(owners[0]).__name__ == "_Memoized":
        return reasons.UNSUPPORTED("a method of a cache is called")
    name = (_method_name(function, owners[0]) if owners else None) or _own_name(function)
    rule = _rule_of(name, function)
    if rule is None:
        return None
    return lambda *args, **kwargs: rule(Call(name, function, (*bound, *args), kwargs))


def _own_name(function: Any) -> str:
    if isinstance(function, (type, FunctionType)) or hasattr(function, "__name__"):
        name = name_of(function)
        is_private = name.rpartition(".")[0] == "torch" and not hasattr(torch, name[6:])
        return f"{function.__module__}.{function.__name__}" if is_private else name
    return f"{name_of(type(function))}.__call__"


def entered(is_direct: bool, function: Any, *args: Any) -> None:
    """A function of the library has begun, perhaps for an operator, a property or a module."""
    if args and isinstance(args[0], torch.nn.Module):
        if function.__name__ == "__call__":
            return modules.check_call(args[0])
        if function.__name__ == "forward":
            return modules.check_forward(args[0], args[1:])
    if is_direct and not _is_decorated(function):
        name = (_method_name(function, args[0]) if args else None) or name_of(function)
        outcome = names.outcome_of(name)
        if isinstance(outcome, reasons.Reason):
            outcome(f"`{name}` is called")
    return None


@models("getattr")
def _getattr(call: Call) -> Any:
    if len(call.args) > 1:
        instructions.get_attribute(call.args[1], call.args[0])
    return call.run()


@models("setattr")
def _setattr(call: Call) -> Any:
    owner, name, value = call.args
    return setattr(instructions.set_attribute(name, value, owner) or owner, name, value)


@models("isinstance")
def _isinstance(call: Call) -> Any:
    if isinstance(call.args[0], Tensor):
        for kind in leaves(call.args[1]):
            is_old = getattr(kind, "__name__", "") == "Variable" and not is_programs(kind)
            if is_old or is_programs(getattr(type(kind), "__instancecheck__", None)):
                reasons.UNSUPPORTED("`isinstance` of a tensor, and a class with its own test")
    return call.run()


@models("id hash")
def _identify(call: Call) -> Any:
    if isinstance(call.args[0], Tensor) and (call.op == "hash" or is_new(call.args[0])):
        reasons.unknown(f"the `{call.op}` of this tensor")
    return call.run()


@models("type")
def _type(call: Call) -> Any:
    if len(call.args) > 1:
        reasons.UNSUPPORTED("`type` makes a class")
    return call.run()


@models("str repr ascii format")
def _show(call: Call) -> Any:
    for value in leaves(call.args[:1]):
        if values.is_data(value):
            reasons.TEXT(f"`{call.op}` is given one")
        elif _dynamo.is_backed(value) and (type(value) is int or call.op == "format"):
            reasons.SYMBOLIC(f"`{call.op}` is given one")
        elif values.is_shown_as_record(value):
            reasons.SKIPPED(f"`{call.op}` is given a dataclass")
    return call.run()


@models("collections.namedtuple")
def _namedtuple(call: Call) -> Any:
    """Dynamo makes the class while it compiles."""
    _dynamo.passes()
    name, fields = call.argument(0, "typename"), call.argument(1, "field_names")
    if len(call.args) + len(call.kwargs) > 2:
        return call.run()
    return _sotto.untraced(call.function, name, fields if type(fields) is str else " ".join(fields))


@models("itertools.accumulate")
def _accumulate(call: Call) -> Any:
    """Dynamo has a generator for it, which cannot outlast the call."""
    return (item for item in _run_plain(call))


@models("map filter")
def _map(call: Call) -> Any:
    function, *iterables = call.args
    each = function and (lambda *items: invoke(function, *items))
    return _run_plain(Call(call.name, call.function, (each, *iterables), call.kwargs))


@models("copy.deepcopy")
def _deepcopy(call: Call) -> Any:
    if any([isinstance(it, torch.nn.Module) for it in leaves(call.args[:1])]):
        reasons.SKIPPED("a module is copied")
    return _run_plain(call)


@models("copy.copy")
def _copy(call: Call) -> Any:
    value = call.args[0]
    if (
        isinstance(value, (Tensor, torch.Size, torch.nn.Module))
        or type(value).__name__ == "SimpleNamespace"
    ):
        reasons.UNSUPPORTED(f"`copy.copy` of a `{type(value).__name__}`")
    return call.run()


@models("collections.OrderedDict.move_to_end")
def _move(call: Call) -> Any:
    if not is_new(call.args[0]):
        reasons.MUTATION("an `OrderedDict` from outside is reordered")
    return call.run()


@models("inspect: getfullargspec signature")
def _signature(call: Call) -> Any:
    subject = call.argument(0, "obj")
    if type(subject) is FunctionType and is_new(subject):  # Some uses of the answer fail.
        reasons.unknown(f"`{call.name}` of a function that the compiled one has defined")
    return call.run()


@models(
    """torch.distributed.distributed_c10d: all_gather all_gather_single all_reduce
    all_to_all_single reduce_scatter_single"""
)
def _collective(call: Call) -> Any:
    if call.kwargs.get("async_op") or any([it is True for it in call.args]):
        reasons.UNSUPPORTED("a collective has `async_op=True`")
    return call.run()


@models("dataclasses.fields")
def _fields(call: Call) -> Any:
    if isinstance(call.args[0], type):
        reasons.UNSUPPORTED("`dataclasses.fields` of a class")
    return call.run()


@models("contextlib.ExitStack.enter_context")
def _enter_context(call: Call) -> Any:
    if values.is_torchs(type(call.args[1])):
        reasons.CONTEXT("an `ExitStack` enters one of PyTorch's")
    return call.run()


@models("operator.getitem")
def _getitem(call: Call) -> Any:
    container, key = call.args
    return (instructions.get_item(None, container, key) or container)[key]
