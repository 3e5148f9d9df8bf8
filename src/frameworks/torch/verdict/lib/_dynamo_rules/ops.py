"""Ops: the functions that Dynamo puts in its graph whole, once it has run them on fake tensors."""

from __future__ import annotations

import _capture
import _dynamo
import torch
from _dynamo import is_new, symbol_of
from torch._api import Any, Tensor

from _dynamo_rules import numbers, reasons, values
from _dynamo_rules.names import ARRAY_OPS, words
from _dynamo_rules.values import Call, has_unbacked_size, is_array, is_data, is_known, models

# The sizes of their results depend on data, or on a tensor that stands for a size.
_SIZED_BY_DATA = words("""
    argwhere bincount flatnonzero masked_select nonzero repeat_interleave unique
    unique_consecutive where arange empty expand eye full ones rand randn repeat reshape
    tensor_split topk view zeros new_ones new_zeros""")
# Sotto's versions of these measure something, and PyTorch's do not.
_NOT_SIZED_BY_DATA = words("""
    clamp clamp_ combinations embedding embedding_bag fill_ isin linspace masked_fill
    masked_fill_ masked_scatter masked_scatter_ nonzero_static quantile""")
_LOSE_SYMBOLS = words("narrow pad roll")  # if a tensor stands for a number

# Those that take a tensor with an unbacked size, and those that need to know it.
_TAKE_SIZES = words("""
    abs acos adaptive_avg_pool1d add addcdiv addcmul addmm all amax amin aminmax any argmax
    argmin argsort argwhere as_tensor asin atan atan2 avg_pool1d bernoulli bfloat16
    binary_cross_entropy binary_cross_entropy_with_logits bincount bitwise_and bitwise_not
    bitwise_or bmm bool broadcast_to bucketize byte cat ceil chunk clamp clamp_max clamp_min
    clip clone concat contiguous conv1d conv2d copy copysign cos cosh cosine_similarity
    count_nonzero cpu cross_entropy cumsum detach diag diagonal dist div divide dot double
    dropout einsum elu embedding empty_like eq erf exp expand expand_as expm1 fill flatten flip
    float floor floor_divide fmax fmin fmod frac from_numpy full_like gather ge gelu glu
    group_norm gt half hardsigmoid hardswish hardtanh hinge_embedding_loss histc hstack
    huber_loss hypot index_add index_copy index_fill index_put index_select int interpolate
    isclose isfinite isin isinf isnan isposinf kl_div kthvalue l1_loss layer_norm le leaky_relu
    lerp linear log log10 log1p log2 log_softmax logaddexp logical_and logical_not logical_or
    logical_xor logit logsigmoid long lt margin_ranking_loss masked_fill masked_scatter
    masked_select matmul max maximum mean median min minimum mish mm mode movedim mse_loss mul
    multinomial multiply mv nan_to_num nanmean nanmedian nansum narrow ne neg new_empty new_full
    new_ones new_zeros nll_loss nonzero norm normal normalize numpy one_hot ones_like outer pad
    pairwise_distance permute pow prod quantile rand_like randn_like ravel reciprocal relu relu6
    remainder repeat repeat_interleave reshape reshape_as rfft rms_norm round rsqrt
    scaled_dot_product_attention scatter scatter_add scatter_reduce searchsorted selu sgn short
    sigmoid sign silu sin sinh smooth_l1_loss soft_margin_loss softmax softmin softplus softsign
    sort split sqrt square squeeze stack std std_mean sub subtract sum svd swapaxes t take tan
    tanh tensor tile to topk transpose tril triu true_divide trunc type_as unbind unflatten
    unfold uniform unique unique_consecutive unsqueeze var var_mean vector_norm view view_as
    vstack where xlogy zero zeros_like""")
_NEED_SIZES = words("batch_norm cdist diff logsumexp max_pool1d max_pool2d roll tensor_split")
_ROWS_ONLY = words("group_norm rfft")  # which need the last size
_CUT = {"chunk": 2, "split": 2, "unbind": 1}  # where each has the axis, whose size it needs

# The same for an unbacked number.
_TAKE_NUMBERS = words("""
    add addcdiv addcmul arange bincount clamp clamp_max clamp_min clip div divide elu empty eq
    expand eye fill floor_divide fmod full full_like ge gt histc index_fill interpolate kthvalue
    le leaky_relu lerp lt masked_fill mul multinomial multiply narrow ne new_empty new_full
    new_ones new_zeros ones pad pow rand randint randn randperm remainder repeat
    repeat_interleave reshape roll scatter select softplus sub subtract tensor tensor_split
    threshold tile topk triu true_divide view where zeros""")
_NEED_NUMBERS = words("""
    adaptive_avg_pool1d avg_pool1d avg_pool2d bernoulli chunk dropout flatten hardtanh isclose
    nan_to_num norm normal one_hot quantile smooth_l1_loss sum unfold uniform unsqueeze""")

# An int of NumPy's is a size as any argument of these, and as any but the first of the next.
_MADE_TO_SIZE = words("arange empty eye full identity ones rand randn tri zeros")
_TAKE_COUNTS = words("""
    array_split broadcast_to chunk expand narrow new_ones new_zeros pad repeat reshape roll split
    tile topk view""")
_NUMPY_NEEDS_SIZES = words("arange full linspace tile")

_MAKE_CONSTANTS = words("as_tensor tensor")
_CHANGE_SHAPE = words("as_strided_ squeeze_ swapaxes_ swapdims_ t_ transpose_ unsqueeze_")
_PLAIN = (int, float, complex, str, range, type, type(None), type(...))
_PLAIN_KINDS = words("device dtype layout memory_format")


def _check_unbacked(call: Call, operands: list[Any]) -> None:
    op = call.op.removesuffix("_")
    if any([has_unbacked_size(it) for it in operands]):
        axis = call.argument(_CUT[op], "dim", 0) if op in _CUT else None
        is_listed = op == "split" and isinstance(call.argument(1, "split_size"), (list, tuple))
        if op in _NEED_SIZES or (
            axis is not None and symbol_of(call.args[0].shape[axis]) and not is_listed
        ):
            _dynamo.needs_value()
        elif op in _ROWS_ONLY and any([symbol_of(it) for it in operands[0].shape[-1:]]):
            _dynamo.needs_value()
        elif op in _TAKE_SIZES and (op.endswith("_loss") or "cross_entropy" in op):
            numbers.check_loss(op, operands)
        elif op not in _TAKE_SIZES:
            reasons.unknown(f"`{call.name}` of a tensor whose size depends on data")
    if any([symbol_of(it) for it in operands]):
        is_count = op in ("split", "linspace") and any([_is_count(it) for it in call.args])
        if call.name.startswith("numpy"):
            reasons.NUMPY(f"`{call.name}` is given a number that came from a tensor")
        elif op in _NEED_NUMBERS or is_count:
            _dynamo.needs_value()
        elif op not in _TAKE_NUMBERS and op not in ("split", "linspace"):
            reasons.unknown(f"`{call.name}` of a number that came from a tensor")


def _is_count(value: object) -> bool:
    return type(value) is int and bool(symbol_of(value))


def _takes_for_size(call: Call, value: Any) -> bool:
    if call.op == "linspace":
        return value is call.argument(2, "num")
    if call.op == "full" and call.name == "torch.full":
        return value is not call.argument(1, "fill_value")
    return call.op in _MADE_TO_SIZE or (call.op in _TAKE_COUNTS and value is not call.args[0])


def _check_numpys_size(call: Call, size: Any) -> None:
    is_numpys = call.name.startswith("numpy")
    if is_known(size) and (is_new(size) or not is_numpys):
        return
    if call.op in ("pad", "roll") or (is_numpys and call.op in _NUMPY_NEEDS_SIZES):
        reasons.DATA(f"`{call.name}` is given a size that is a tensor to Dynamo")
    elif numbers.reads_elements(size, f"`{call.name}`"):
        reasons.unknown("a size that NumPy has worked out")


def _check_operand(call: Call, value: Any) -> None:
    kind = type(value).__name__
    if is_array(value):
        if call.op == "dropout":
            _dynamo.needs_value()
        elif value.dtype.kind == "i" and _takes_for_size(call, value):
            _check_numpys_size(call, value)
    elif call.op == "dropout" and type(value) is float:
        hash(value)  # Dynamo needs the value.
    elif isinstance(value, Tensor):
        if call.op == "dropout" and value is not call.argument(0, "input"):
            _dynamo.needs_value()
        elif call.op in ("full_like", "new_full") and value is not call.argument(0, "input"):
            reasons.LOST_SYMBOL(f"`{call.name}` is given a tensor for a number")
    elif kind == "Generator" or (callable(value) and not isinstance(value, type)):
        reasons.ARGUMENT(f"`{call.name}` is given a `{kind}`")
    elif type(value) is str and call.name.startswith("numpy") and call.op in ("array", "asarray"):
        if value in values.leaves(call.args[0]):
            reasons.NUMPY("an array of strings")
    elif not (isinstance(value, _PLAIN) or is_array(value) or kind in _PLAIN_KINDS):
        reasons.unknown(f"`{call.name}` of a `{kind}`")


def _check_writes(call: Call) -> None:
    if call.op.endswith("_") and not call.op.endswith("__") and call.args:
        values.changes(call.args[0])
        if call.op in _CHANGE_SHAPE and not is_new(call.args[0]):
            reasons.MUTATION(f"`{call.name}` changes the shape of an input")
    if len(call.args) == {"add_": 3, "addcmul_": 4, "addcdiv_": 4}.get(call.op):
        reasons.unknown(f"`{call.name}` with its factor first")
    if call.kwargs.get("requires_grad") and not call.name.startswith("Tensor"):
        reasons.AUTOGRAD(f"`{call.name}` is given `requires_grad=True`")


def _check_measuring(call: Call, operands: list[Any]) -> None:
    """Sotto's version has taken a number from some tensor."""
    scalars = [it for it in operands[1:] if isinstance(it, Tensor) and it.ndim == 0]
    if call.op in _NOT_SIZED_BY_DATA or "output_size" in call.kwargs:
        return
    if call.op == "one_hot":
        reasons.DATA("`one_hot` needs `num_classes`")
    elif scalars and call.op in _LOSE_SYMBOLS:
        reasons.LOST_SYMBOL(f"`{call.name}` is given a tensor for a number")
    elif not _dynamo.captures_shapes():
        reasons.DYNAMIC_SHAPE(f"the result of `{call.name}` depends on data")
    elif call.op not in _SIZED_BY_DATA:
        reasons.unknown(f"`{call.name}`, whose result depends on data")


def specialize(result: Any) -> Any:
    """Dynamo compiles apart for each size that is 0 or 1, though it be computed."""
    if _dynamo.has_symbols() and isinstance(result, Tensor):
        for size in result.shape:
            _ = symbol_of(size) or size > 1 or size == 1
    return result


def _by_data(function: Any) -> Any:
    return function()


_capture.promise_data_flow(_by_data.__code__)


def as_numpy_does(is_numpys: bool, function: Any) -> Any:
    """Sotto's NumPy reads an element for each `float64` that it returns, and PyTorch's does not."""
    if not is_numpys:
        return function()
    measured, result = _dynamo.measured(), _by_data(function)
    if _dynamo.measured() > measured:
        _dynamo.passes()
    return result


def run_on_fakes(call: Call) -> Any:
    """The program can catch a RuntimeError from this, and no other."""
    try:
        return as_numpy_does(call.name.startswith("numpy"), call.run)
    except (IndexError, TypeError) as error:
        reasons.EXCEPTION(f"`{call.name}` raises {type(error).__name__} while Dynamo compiles")
        raise


def run_op(call: Call) -> Any:
    is_numpys = call.name.startswith("numpy")
    if is_numpys and call.op not in ARRAY_OPS:
        reasons.NUMPY(f"`{call.name}`")
        return call.run()
    operands = values.leaves([call.args, call.kwargs])
    for operand in operands:
        _check_operand(call, operand)
    _check_writes(call)
    if is_numpys and call.op not in _MADE_TO_SIZE and isinstance(call.argument(0, ""), tuple):
        hash(tuple([it for it in call.args[0] if type(it) is int]))  # Dynamo needs their values.
    if is_numpys and call.op in ("array_split", "split") and values.has_symbol(call.args[1:]):
        reasons.SYMBOLIC(f"`{call.name}` is given one")
    measured = _dynamo.measured()
    if measured and (_dynamo.captures_shapes() or _dynamo.captures_scalars()):
        _check_unbacked(call, operands)
    outs = [(it, it.shape) for it in values.leaves(call.kwargs.get("out")) if it is not None]
    result = run_on_fakes(call)
    if _dynamo.measured() > measured and (not is_numpys or call.op in _SIZED_BY_DATA):
        _check_measuring(call, operands)
        if call.op == "nonzero":
            numbers.note_picking(operands, result)
    for out, shape in outs:
        if out.shape != shape or not (is_numpys or out.is_contiguous()):
            reasons.MUTATION("`out` is resized, or is not contiguous")
    for part in values.leaves(result):
        if is_data(part):
            specialize(part)
        elif part is not None or not (is_numpys or call.op.endswith("_")):
            reasons.unknown(f"`{call.name}`, which returns no tensor")
    is_whole = all([len(it) < 2 for it in call.args if isinstance(it, (list, tuple))])
    is_foldable = is_numpys or call.op in _MAKE_CONSTANTS or any([is_data(it) for it in operands])
    if is_whole and is_foldable and "rand" not in call.op:
        values.fold(result, operands)
    return result


@models("Tensor.type")
def _type(call: Call) -> Any:
    return call.run()


@models("torch.bincount Tensor.bincount")
def _bincount(call: Call) -> Any:
    """Its size is unbacked even where `minlength` decides it."""
    counts = run_op(call)
    if has_unbacked_size(counts) or not _dynamo.captures_shapes():
        return counts
    return counts[: _dynamo.unbacked(torch.tensor(len(counts)) + 0)]


@models("torch.full")
def _full(call: Call) -> Any:
    """It is the one function for which a tensor may stand for the value."""
    value = call.argument(1, "fill_value")
    if not isinstance(value, Tensor):
        return run_op(call)
    return value.to(call.kwargs.get("dtype") or value.dtype).expand(call.argument(0, "size")) + 0


def needs_gradient(tensor: Tensor, wanted: bool) -> None:
    if wanted and is_new(tensor):
        values.made_leaves.append(tensor)
    else:
        reasons.AUTOGRAD("`requires_grad` is changed")


@models("Tensor.requires_grad_")
def _requires_grad(call: Call) -> Any:
    wanted = call.argument(1, "requires_grad", True)
    if wanted == call.args[0].requires_grad:
        return call.args[0]
    needs_gradient(call.args[0], wanted)
    return call.run()


@models("torch.nn.Parameter")
def _parameter(call: Call) -> Any:
    data = call.argument(0, "data")
    if data is None or is_new(data):
        reasons.PARAMETER("a parameter is made")
    return call.run()


@models(
    """Tensor Tensor.new torch: as_tensor BoolTensor ByteTensor DoubleTensor FloatTensor HalfTensor
    IntTensor LongTensor"""
)
def _from_data(call: Call) -> Any:
    is_typed = call.name.startswith("torch.") and call.op != "as_tensor"
    data = call.args[call.op == "new" :][:1]
    if data and isinstance(data[0], (list, tuple)):
        if any([is_data(it) or symbol_of(it) for it in values.leaves(data)]):
            reasons.ARGUMENT(f"`{call.name}` is given a list of tensors; `torch.tensor` takes one")
        elif is_typed and type(data[0]) is torch.Size:
            reasons.SIZE_AS_DATA(f"`{call.name}` takes a `Size` for its elements under Dynamo")
    result = run_op(call)
    if data and is_typed and is_array(data[0]) and values.as_tensor(data[0]).dtype != result.dtype:
        reasons.ARGUMENT(f"`{call.name}` is given an array of another dtype")
    return result


def check_index(container: Any, key: Any, is_read: bool) -> None:
    for part in key if type(key) is tuple else (key,):
        if is_array(container) and (symbol_of(part) or (is_read and _dynamo.is_backed(key))):
            reasons.SYMBOLIC("one is an array's index")
        elif type(part) is slice:
            for bound in (part.start, part.stop):
                if is_data(bound):
                    numbers.reads_elements(bound, "a slice")
            if symbol_of(part.step) or isinstance(part.step, Tensor):
                _dynamo.needs_value()
        elif isinstance(part, (list, tuple)):
            if any([symbol_of(it) for it in part]):
                _dynamo.needs_value()
            elif any([is_data(it) for it in part]):
                reasons.unknown("an index that is a list of tensors")
            elif is_read and part and type(part[0]) is bool and not _dynamo.captures_shapes():
                reasons.DYNAMIC_SHAPE("a list of bools is a mask")
        elif is_data(part) and values.as_tensor(part).dtype in (torch.bool, torch.uint8):
            if part.ndim == 0:
                _dynamo.needs_value()
            elif is_read and not _dynamo.captures_shapes():
                reasons.DYNAMIC_SHAPE("the size of what a mask picks depends on data")
        elif is_data(part) and part.ndim == 0 and not is_known(part):
            if is_read:
                reasons.LOST_SYMBOL("the index is a computed tensor with no axes")
            else:
                numbers.reads_elements(part, "an index")
