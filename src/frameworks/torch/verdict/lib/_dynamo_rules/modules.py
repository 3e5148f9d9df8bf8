"""PyTorch's own modules. Dynamo goes through their Python, where Sotto has other code."""

from __future__ import annotations

import _dynamo
from torch._api import Any, Tensor

from _dynamo_rules import numbers, reasons, values
from _dynamo_rules.names import words
from _dynamo_rules.values import Call, has_rnn_class, models

# Those that take a tensor whose first size is unbacked.
_TAKE_SIZES = words("""
    BCELoss BCEWithLogitsLoss Conv1d CrossEntropyLoss Dropout ELU Embedding Flatten GELU
    HuberLoss Identity KLDivLoss L1Loss LayerNorm LeakyReLU Linear LogSoftmax MSELoss Mish
    NLLLoss ReLU ReLU6 Sequential SiLU Sigmoid SmoothL1Loss Softmax Softplus Tanh""")
# Where `forward` has a mask, and the hint without which it looks whether that is causal.
_MASKS = {"TransformerEncoder": (1, 3), "TransformerDecoder": (2, 6)}


def check_call(module: Any) -> None:
    if has_rnn_class(module):
        reasons.RNN(f"`{type(module).__name__}` is called")
    if vars(module).get("_hook_tables") and (
        module._backward_hooks or module._backward_pre_hooks or module._older_backward_hooks
    ):
        reasons.HOOK("the module has a backward hook")


def check_forward(module: Any, args: tuple[Any, ...]) -> None:
    name = [it.__name__ for it in type(module).__mro__ if not _dynamo.is_programs(it)][0]
    is_batch_norm = "BatchNorm" in name
    if name in _MASKS:
        mask, hint = _MASKS[name]
        if args[mask] is not None and args[hint] is None:
            reasons.DATA(f"`{name}` compares its mask with a causal one, unless it is told")
    elif is_batch_norm and module.training and module.track_running_stats:
        if module.momentum is None:
            reasons.DATA(f"`{name}` reads its count of batches, as it has no `momentum`")
    elif name in ("CTCLoss", "GaussianNLLLoss", "AdaptiveLogSoftmaxWithLoss"):
        reasons.DATA(f"`{name}` reads its input's elements")
    if values.has_unbacked(args):
        reasons.unknown(f"`{name}` of a number that came from a tensor")
    if not _dynamo.captures_shapes() or not _dynamo.measured():
        return
    if any([values.has_unbacked_size(it) for it in args]):
        if is_batch_norm:
            _dynamo.needs_value()
        elif name not in _TAKE_SIZES:
            reasons.unknown(f"`{name}` of a tensor whose size depends on data")
        elif name.endswith("Loss"):
            numbers.check_loss(name, args)


def construct(call: Call) -> Any:
    if call.kwargs.get("size_average") is not None or call.kwargs.get("reduce") is not None:
        reasons.SKIPPED(f"`{call.name}` warns of an old option")
    if values.has_unbacked([call.args, call.kwargs]):
        reasons.unknown(f"`{call.name}` of a number that came from a tensor")
    elif values.has_symbol([call.args, call.kwargs]) and "Pool" in call.name:
        reasons.SYMBOLIC(f"`{call.name}` is given one")
    elif values.has_symbol([call.args, call.kwargs]):
        reasons.unknown(f"`{call.name}` of a symbolic number")
    module = call.run()
    module = module if module is not None else call.args[0]  # after `super().__init__`
    if any([_dynamo.is_new(it) for it in module.parameters()]):
        reasons.PARAMETER(f"`{type(module).__name__}` makes its parameters")
    return module if isinstance(call.function, type) else None


_WALKS = """
    torch.nn.Module: apply buffers eval modules named_buffers named_modules named_parameters
    parameters state_dict train zero_grad"""


@models(_WALKS)
def _walk(call: Call) -> Any:
    if any([has_rnn_class(it) for it in call.args[0].modules()]):
        reasons.RNN(f"`{call.op}` reaches one")
    if values.has_unbacked([call.args, call.kwargs]):
        reasons.unknown(f"`{call.name}` of a number that came from a tensor")
    return call.run()


@models("torch.nn.Module: bfloat16 cpu double float half to type requires_grad_")
def _convert(call: Call) -> Any:
    module, *args = call.args
    for parameter in module.parameters():
        if call.op == "requires_grad_":
            if parameter.requires_grad != call.argument(1, "requires_grad", True):
                reasons.AUTOGRAD("`requires_grad` is changed")
        elif getattr(Tensor, call.op)(parameter, *args, **call.kwargs).dtype != parameter.dtype:
            reasons.PARAMETER(f"`{call.op}` makes the parameters anew")
    return call.run()
