"""Chooses the elements of a call's tensors, so that the call is valid and has one right answer.

By default floats are distinct and lie in (-2, 2), and integers are small. A rule for each op that
needs more narrows that. The choice depends only on the call and the seed.
"""

from __future__ import annotations

import math

import paddle

from opcheck.calls import Call, Input, inputs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A larger tensor repeats this many values. It is prime, so an index that wraps around at a power of
# two lands on another value.
PERIOD = 1048573

RULES: dict[str, Callable[[Call], None]] = {}


def rule(names: str) -> Callable[[Callable[[Call], None]], Callable[[Call], None]]:
    def register(function: Callable[[Call], None]) -> Callable[[Call], None]:
        RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def choose(call: Call, seed: int) -> None:
    for character in str(call):
        seed = (seed * 31 + ord(character)) % (2**61 - 1)
    paddle.seed(seed)
    for tensor in call.inputs:
        count = min(tensor.size, PERIOD)
        if tensor.is_float:
            places = permutation(count).astype("float64") + (uniform(1) + 1) / 5
            tensor.values = places * (4 / max(count, 1)) - 2
        else:
            low, high = {"bool": (0, 2), "uint8": (0, 10)}.get(tensor.dtype, (-9, 10))
            tensor.values = paddle.randint(low, high, [count])
    apply = RULES.get(call.name) or RULES.get(call.name.removesuffix("_"))
    try:
        if apply:
            apply(call)
        axes_in_range(call)
    except (AttributeError, IndexError, TypeError, ValueError, ZeroDivisionError):
        pass  # No values make such a line valid. The op will say what is wrong with it.


def repeated(values: Any, shape: list[int], dtype: Any) -> Any:
    """A new tensor of that shape, filled with the flat `values` over and over."""
    size, period = math.prod(shape), values.shape[0]
    if not size:
        return paddle.zeros(shape, dtype)
    rows = values.astype(dtype).expand([-(-size // period), period]).clone()
    return rows.reshape([-1])[:size].reshape(shape)


def tensors(call: Call) -> list[Any]:
    """Fresh copies of the inputs, once `choose` has run."""
    return [repeated(each.values, each.shape, each.dtype) for each in call.inputs]


def uniform(count: int) -> Any:
    return paddle.rand([count], "float64")


def permutation(count: int) -> Any:
    """Or, past the period, as many places drawn at random."""
    return paddle.randperm(count) if count <= PERIOD else paddle.randint(0, count, [PERIOD])


def give(argument: Any, values: Any, is_data: bool = False) -> None:
    """Sets the elements, if `argument` is a tensor."""
    if isinstance(argument, Input):
        flat = paddle.to_tensor(values).reshape([-1])[: argument.size]
        if flat.size:
            argument.values = flat.astype("float64" if argument.is_float else "int64")
        argument.is_data = is_data


def give_each(argument: Any, values: list[int]) -> None:
    """The same, for a list that has tensors among its numbers too."""
    if isinstance(argument, (list, tuple)):
        for item, value in zip(argument, values, strict=False):
            give(item, value)
    give(argument, values)


def make_positive(argument: Any) -> None:
    for tensor in inputs_in(argument):
        tensor.values = abs(tensor.values) + (0.25 if tensor.is_float else 1)


def make_nonzero(argument: Any) -> None:
    for tensor in inputs_in(argument):
        step = 0.25 if tensor.is_float else 1
        tensor.values = paddle.where(tensor.values < 0, tensor.values - step, tensor.values + step)


def give_indices(index: Any, *limits: int) -> None:
    """With several limits, the indices are rows of coordinates."""
    if isinstance(index, Input):
        rows = min(index.size // len(limits), PERIOD)
        give(index, paddle.stack([paddle.randint(0, n or 1, [rows]) for n in limits], 1))


def subject(call: Call) -> Input:
    return call.argument(0, "x", "input", "arr", "logits")


# Where a tensor may stand for an axis.
AXIS_POSITIONS = {"chunk": 2, "split": 2, "gather": 2, "topk": 2} | dict.fromkeys(
    "argmax argmin concat cumsum max mean min prod squeeze sum unsqueeze".split(), 1
)


def axes_in_range(call: Call) -> None:
    if position := AXIS_POSITIONS.get(call.name):
        shape = call.inputs[0].shape
        axes = list(range(len(shape))) or [0]
        if call.name in ("chunk", "split"):
            parts = call.argument(1, "chunks", "num_or_sections")
            axes.sort(key=lambda axis: shape[axis] % parts if isinstance(parts, int) else 0)
        give_each(call.argument(position, "axis"), axes)


@rule("log log2 log10 log1p sqrt rsqrt lgamma gammaln digamma multinomial poisson sequence_mask")
def positive_operand(call: Call) -> None:
    make_positive(subject(call))
    if call.name == "multinomial":
        give(call.argument(1, "num_samples"), 1)


@rule("asin acos atanh erfinv")
def operand_below_one(call: Call) -> None:
    subject(call).values = subject(call).values * 0.45


@rule("acosh")
def operand_above_one(call: Call) -> None:
    subject(call).values = abs(subject(call).values) + 1.25


@rule("logit bernoulli")
def operand_is_probability(call: Call) -> None:
    subject(call).values = subject(call).values / 5 + 0.5


@rule("reciprocal __rtruediv__ __rfloordiv__ __rmod__")
def nonzero_operand(call: Call) -> None:
    make_nonzero(subject(call))


@rule("divide floor_divide mod remainder floor_mod __truediv__ __floordiv__ __mod__")
def nonzero_divisor(call: Call) -> None:
    make_nonzero(call.argument(1, "y", "other"))


@rule("pow __pow__ __rpow__")
def real_power(call: Call) -> None:
    if not isinstance(call.argument(1, "y"), int) or call.api.endswith("__rpow__"):
        make_positive(call.inputs)
    else:
        make_nonzero(call.inputs)
    for tensor in call.inputs:
        if "int" in tensor.dtype:
            tensor.values = tensor.values % 4


@rule("prod cumprod")
def factors_near_one(call: Call) -> None:
    x = subject(call)
    if x.is_float:
        x.values = paddle.sign(x.values) * paddle.exp(x.values / math.sqrt(x.size + 1))


@rule("""equal not_equal less_equal greater_equal less_than greater_than __eq__ __ne__ __le__ __ge__
    __lt__ __gt__ logical_and logical_or logical_xor logical_not nonzero count_nonzero unique
    unique_consecutive isclose""")
def some_equal_or_zero(call: Call) -> None:
    for tensor in call.inputs:
        tensor.values = tensor.values.masked_fill(uniform(tensor.values.size) < 0.4, 0)


@rule("all any")
def nearly_uniform(call: Call) -> None:
    x = subject(call)
    is_rare = (uniform(x.values.size) < 1 / math.sqrt(x.size + 1)) & (uniform(1) < 0.5)
    x.values = is_rare if call.api.endswith("any") else ~is_rare


@rule("allclose equal_all")
def often_the_same(call: Call) -> None:
    if uniform(1) < 0.5:
        give(call.argument(1, "y"), subject(call).values, is_data=True)


@rule("isnan isinf isfinite nan_to_num")
def some_not_finite(call: Call) -> None:
    x = subject(call)
    if x.is_float:
        choices = paddle.to_tensor([0, 0, math.nan, math.inf, -math.inf], "float64")
        x.values = x.values + choices[paddle.randint(0, 5, x.values.shape)]


@rule("nansum nanmean")
def some_not_numbers(call: Call) -> None:
    if subject(call).is_float:
        subject(call).values[1::3] = math.nan


@rule("argsort sort topk argmax argmin")
def distinct_integers(call: Call) -> None:
    x = subject(call)
    if x.dtype in ("int32", "int64"):
        x.values = permutation(x.size) - x.size // 2
    if call.api.endswith("topk"):
        give(call.argument(1, "k"), 1)


@rule("cast astype")
def fits_any_dtype(call: Call) -> None:
    dtype = call.argument(1, "dtype")
    if getattr(dtype, "name", dtype) == "uint8":
        make_positive(subject(call))


@rule("clip")
def ordered_bounds(call: Call) -> None:
    give(call.argument(1, "min"), -1)
    give(call.argument(2, "max"), 1)


@rule("arange")
def rising_range(call: Call) -> None:
    for position, (name, value) in enumerate([("start", 1), ("end", 9), ("step", 2)]):
        give(call.argument(position, name), value)


@rule("linspace")
def several_points(call: Call) -> None:
    give(call.argument(2, "num"), 7)


@rule("zeros ones empty full eye")
def small_sizes(call: Call) -> None:
    give_each(call.argument(0, "shape", "num_rows"), [3, 2, 4, 2, 3, 2])
    if call.api.endswith("eye"):
        give(call.argument(1, "num_columns"), 4)


@rule("tile repeat_interleave")
def small_counts(call: Call) -> None:
    give_each(call.argument(1, "repeat_times", "repeats"), [2, 1, 3, 2, 1, 2])


def _length(shape: Any) -> int:
    return shape.size if isinstance(shape, Input) else len(shape)


@rule("expand broadcast_to")
def wider_shape(call: Call) -> None:
    shape = call.argument(1, "shape")
    sizes = [2] * _length(shape) + [2 if size == 1 else size for size in subject(call).shape]
    give_each(shape, sizes[-_length(shape) :])


@rule("reshape")
def same_count(call: Call) -> None:
    shape = call.argument(1, "shape")
    give_each(shape, [-1] + [1] * (_length(shape) - 1))


@rule("gather index_select")
def places_on_axis(call: Call) -> None:
    axis = call.argument(2, "axis", "dim")
    limit = subject(call).shape[axis if isinstance(axis, int) else 0]
    give_indices(call.argument(1, "index"), limit)


@rule("take_along_axis put_along_axis index_sample index_add index_fill")
def places_along_axis(call: Call) -> None:
    axis = call.argument(3 if "put" in call.api else 2, "axis", default=1)
    give_indices(call.argument(1, "indices", "index"), subject(call).shape[axis])


@rule("gather_nd scatter_nd_add")
def coordinates(call: Call) -> None:
    index = call.argument(1, "index")
    give_indices(index, *subject(call).shape[: index.shape[-1]])


@rule("scatter")
def distinct_rows(call: Call) -> None:
    index, rows = call.argument(1, "index"), subject(call).shape[0]
    if call.argument(3, "overwrite", default=True):
        give(index, permutation(rows))
    else:
        give_indices(index, rows)


@rule("__getitem__ __setitem__")
def subscripts(call: Call) -> None:
    key, shape = call.args[1], subject(call).shape
    items = [item for item in (key if isinstance(key, tuple) else (key,)) if item is not None]
    widths = [len(i.shape) if isinstance(i, Input) and i.dtype == "bool" else 1 for i in items]
    axis = 0
    for item, width in zip(items, widths, strict=True):
        if isinstance(item, Input):
            give(item, item.values if item.dtype == "bool" else permutation(shape[axis]))
        axis += width + (len(shape) - sum(widths) if item is ... else 0)


@rule("bincount")
def natural_numbers(call: Call) -> None:
    subject(call).values = abs(subject(call).values)


@rule("searchsorted bucketize")
def sorted_sequence(call: Call) -> None:
    sequence = call.argument(int(call.name == "bucketize"), "sorted_sequence")
    sequence.values = repeated(sequence.values, [sequence.size], sequence.values.dtype).sort()


@rule("embedding")
def rows_of_table(call: Call) -> None:
    give_indices(subject(call), call.argument(1, "weight").shape[0])


@rule("one_hot")
def classes(call: Call) -> None:
    give(call.argument(1, "num_classes"), 5)
    count = call.argument(1, "num_classes")
    give_indices(subject(call), count if isinstance(count, int) else 5)


@rule("cross_entropy nll_loss softmax_with_cross_entropy")
def labels(call: Call) -> None:
    scores, label = subject(call), call.argument(1, "label")
    axis = 1 if call.name == "nll_loss" else call.argument(6, "axis", default=-1)
    make_positive(call.argument(2, "weight"))
    if not call.argument(7, "use_softmax", default=True):
        scores.values = scores.values / 5 + 0.5
    if label.is_float:
        weights = repeated(label.values, label.shape, "float64") + 2
        give(label, weights / weights.sum(axis, keepdim=True), is_data=True)
    else:
        give_indices(label, scores.shape[axis])


@rule("binary_cross_entropy binary_cross_entropy_with_logits log_loss")
def probabilities(call: Call) -> None:
    for tensor in call.inputs[call.api.endswith("logits") :]:
        tensor.values = tensor.values / 5 + 0.5


@rule("batch_norm instance_norm")
def positive_variance(call: Call) -> None:
    make_positive(call.argument(2, "running_var"))


@rule("adaptive_avg_pool2d")
def positive_output_size(call: Call) -> None:
    give(call.argument(1, "output_size"), [3, 2])


@rule("dropout dropout2d dropout3d")
def drop_rate(call: Call) -> None:
    give(call.argument(1, "p"), 0.25)


@rule("interpolate upsample")
def positive_sizes(call: Call) -> None:
    give_each(call.argument(1, "size"), [3, 5, 2])
    give_each(call.argument(2, "scale_factor"), [2, 3, 2])


@rule("affine_grid")
def extent_of_grid(call: Call) -> None:
    give_each(call.argument(1, "out_shape"), [call.inputs[0].shape[0], 2, 3, 4, 2])


@rule("index_put")
def places_on_each_axis(call: Call) -> None:
    for index, size in zip(call.argument(1, "indices"), subject(call).shape, strict=False):
        give(index, index.values if index.dtype == "bool" else permutation(size))


@rule("scatter_nd")
def coordinates_in_shape(call: Call) -> None:
    index = call.argument(0, "index")
    give_indices(index, *call.argument(2, "shape")[: index.shape[-1]])


@rule("take")
def places_in_flattened(call: Call) -> None:
    give_indices(call.argument(1, "index"), subject(call).size)


@rule("squared_l2_norm")
def sum_fits_any_float(call: Call) -> None:
    subject(call).values = subject(call).values * min(1, math.sqrt(1000 / subject(call).size))
