"""Why Dynamo breaks a graph: its own name for each reason, and what to do about it."""

from __future__ import annotations

import _dynamo

_OUTSIDE = "do it before or after the compiled call"
_NOT_COMPILING = (
    "do it outside the compiled function, or under `if not torch.compiler.is_compiling():`"
)


class Reason:
    def __init__(self, name: str, fix: str = _OUTSIDE) -> None:
        self.name, self.fix = name, fix

    def __call__(self, what: str) -> None:
        """Says that the user's instruction that is under way breaks for this reason."""
        if not unseen or self in (BRANCH, NON_TENSOR):
            _dynamo.breaks(f"{self.name}: {what}", self.fix)


# Not empty within a function that Dynamo runs without looking at its instructions.
unseen: list[str] = []


def unknown(what: str) -> None:
    if not unseen:
        _dynamo.unknown(what)


BRANCH = Reason(
    "Data-dependent branching",
    "choose with `torch.where` or `torch.cond`; for a constant, use `math` in place of NumPy",
)
ITEM = Reason(
    "Unsupported Tensor.item() call",
    "keep the value as a tensor; or pass `fullgraph=True`, or set `capture_scalar_outputs`",
)
DYNAMIC_SHAPE = Reason(
    "Dynamic shape operator",
    "mask with `torch.where`; or pass `fullgraph=True`, or set `capture_dynamic_output_shape_ops`",
)
DATA = Reason("Data dependent operator", "compute the answer as a tensor, and keep it as one")
LOST_SYMBOL = Reason(
    "Pending unbacked symbols",
    "index with a tensor that has an axis, as in `x[i[None]]`, or pass `i.item()`",
)
SKIPPED = Reason("Attempted to call function marked as skipped")
OUTPUT = Reason("Failed to trace builtin operator", _NOT_COMPILING)
LOGGING = Reason("logging.Logger method not supported", _NOT_COMPILING)
NON_TENSOR = Reason("torch.* op returned non-Tensor", "ask outside, and pass the answer in")
ARGUMENT = Reason(
    "Failed to convert args/kwargs to proxy",
    "give ops only tensors and constants; draw from the default generator",
)
SIZE_AS_DATA = Reason("RuntimeError when making fake tensor call", "use `torch.empty(size)`")
UNSUPPORTED = Reason("Unsupported function call", "")
ATTRIBUTE = Reason("Unsupported attribute", "")
CONTEXT = Reason("Unsupported context manager", "enter it around the compiled call")
ITERATOR = Reason("Unsupported iterator", "pass or return a list or a tuple")
TEXT = Reason("repr() on tensor", "return the tensor, and format it after the call")
SYMBOLIC = Reason(
    "Unsupported use of a symbolic number",
    'use the number in plain arithmetic or as `f"{n}"`, or fix its value with `dynamic=False`',
)
RANDOM = Reason("Unsupported use of a random number", "draw it with `torch.rand`, or pass it in")
NUMPY = Reason("attempted to trace numpy function unsupported by PyTorch", "use PyTorch's own op")
AUTOGRAD = Reason(
    "Unsupported autograd call",
    "compile the forward pass alone; do this outside, as well as `backward` and the optimizer",
)
PARAMETER = Reason(
    "Attempted to use `torch.nn.Parameter()` constructor",
    "make the module or the parameter once, in `__init__`",
)
RNN = Reason(
    "Attempted to wrap RNN, GRU, or LSTM",
    "compile the parts around it, or loop over `LSTMCell`, `GRUCell` or `RNNCell`",
)
HOOK = Reason("Unsupported hook", "register it outside; use a tensor's hook for a backward one")
MUTATION = Reason("Unsupported mutation", "make a new value in place of changing this one")
SIDE_EFFECT = Reason("HOP: Unsafe side effect", "return the value, and store it afterwards")
BRANCHES = Reason(
    "torch.cond: unsupported branches",
    "have both return new tensors of one dtype and rank, and change none of their inputs",
)
EXCEPTION = Reason("Observed exception", "test for the case before, in place of catching the error")
