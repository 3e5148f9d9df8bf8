"""Chooses the elements of a call's tensors, so that the call is valid and has one right answer.

By default floats are distinct and lie in (-2, 2), and integers are small. A rule for each op that
needs more narrows that. The choice depends on the line alone.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from calls.parse import Call, Tensor, tensors_in

Rule = Callable[[Call, np.random.Generator], None]
RULES: dict[str, Rule] = {}


def rule(names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def choose(call: Call, rng: np.random.Generator) -> None:
    for tensor in tensors_in(call):
        if "float" in tensor.dtype:
            tensor.values = (rng.permutation(tensor.size) + rng.uniform(0.2, 0.4)) / tensor.size * 4
            tensor.values -= 2
        else:
            low, high = {"bool": (0, 2), "uint8": (0, 10)}.get(tensor.dtype, (-9, 10))
            tensor.values = rng.integers(low, high, tensor.size)
    name = call.api.rpartition(".")[2]
    apply = RULES.get(name) or RULES.get(name.removesuffix("_"))
    try:
        if apply:
            apply(call, rng)
        axes_in_range(call)
    except (AttributeError, IndexError, TypeError, ValueError, ZeroDivisionError):
        pass  # No values make such a line valid. Paddle will say what is wrong with it.


def give(argument: Any, values: Any) -> None:
    """Sets the elements, if `argument` is a tensor."""
    if isinstance(argument, Tensor):
        argument.values = np.resize(values, argument.size)


def give_each(argument: Any, values: list[int]) -> None:
    """The same, for a list that has tensors among its numbers too."""
    if isinstance(argument, list | tuple):
        for item, value in zip(argument, values, strict=False):
            give(item, value)
    give(argument, values)


def make_positive(argument: Any) -> None:
    for tensor in tensors_in(argument):
        tensor.values = abs(tensor.values) + (0.25 if "float" in tensor.dtype else 1)


def make_nonzero(argument: Any) -> None:
    for tensor in tensors_in(argument):
        step = 0.25 if "float" in tensor.dtype else 1
        tensor.values = tensor.values + np.where(tensor.values < 0, -step, step)


def give_indices(index: Any, limit: Any, rng: np.random.Generator) -> None:
    if isinstance(index, Tensor):
        give(index, rng.integers(0, np.maximum(limit, 1), index.shape))


def subject(call: Call) -> Tensor:
    return call.argument(0, "x", "input", "arr")


# Where a tensor may stand for an axis.
AXIS_POSITIONS = {"chunk": 2, "split": 2, "gather": 2, "topk": 2} | dict.fromkeys(
    "argmax argmin concat cumsum max mean min prod squeeze sum unsqueeze".split(), 1
)


def axes_in_range(call: Call) -> None:
    if position := AXIS_POSITIONS.get(call.api.rpartition(".")[2]):
        give_each(call.argument(position, "axis"), list(range(len(next(tensors_in(call)).shape))))


@rule("log log2 log10 log1p sqrt rsqrt lgamma")
def positive_operand(call: Call, rng: np.random.Generator) -> None:
    make_positive(subject(call))


@rule("asin acos atanh erfinv")
def operand_below_one(call: Call, rng: np.random.Generator) -> None:
    subject(call).values = subject(call).values * 0.45


@rule("acosh")
def operand_above_one(call: Call, rng: np.random.Generator) -> None:
    subject(call).values = abs(subject(call).values) + 1.25


@rule("logit")
def operand_is_probability(call: Call, rng: np.random.Generator) -> None:
    subject(call).values = subject(call).values / 5 + 0.5


@rule("reciprocal __rtruediv__ __rfloordiv__ __rmod__")
def nonzero_operand(call: Call, rng: np.random.Generator) -> None:
    make_nonzero(subject(call))


@rule("divide floor_divide mod remainder floor_mod __truediv__ __floordiv__ __mod__")
def nonzero_divisor(call: Call, rng: np.random.Generator) -> None:
    make_nonzero(call.argument(1, "y", "other"))


@rule("pow __pow__ __rpow__")
def real_power(call: Call, rng: np.random.Generator) -> None:
    if not isinstance(call.argument(1, "y"), int) or call.api.endswith("__rpow__"):
        make_positive(call)
    else:
        make_nonzero(call)
    for tensor in tensors_in(call):
        if "int" in tensor.dtype:
            tensor.values = tensor.values % 4


@rule("prod cumprod")
def factors_near_one(call: Call, rng: np.random.Generator) -> None:
    x = subject(call)
    if "float" in x.dtype:
        x.values = np.sign(x.values) * np.exp(x.values / math.sqrt(x.size + 1))


@rule("""equal not_equal less_equal greater_equal less_than greater_than __eq__ __ne__ __le__ __ge__
    __lt__ __gt__ logical_and logical_or logical_xor logical_not nonzero count_nonzero unique
    unique_consecutive isclose""")
def some_equal_or_zero(call: Call, rng: np.random.Generator) -> None:
    for tensor in tensors_in(call):
        tensor.values = np.where(rng.random(tensor.size) < 0.4, 0, tensor.values)


@rule("all any")
def nearly_uniform(call: Call, rng: np.random.Generator) -> None:
    x = subject(call)
    is_rare = rng.random(x.size) < 1 / math.sqrt(x.size + 1) * rng.integers(2)
    x.values = is_rare if call.api.endswith("any") else ~is_rare


@rule("allclose equal_all")
def often_the_same(call: Call, rng: np.random.Generator) -> None:
    if rng.integers(2):
        give(call.argument(1, "y"), subject(call).values)


@rule("isnan isinf isfinite nan_to_num")
def some_not_finite(call: Call, rng: np.random.Generator) -> None:
    x = subject(call)
    if "float" in x.dtype:
        x.values = x.values + rng.choice([0, 0, np.nan, np.inf, -np.inf], x.size)


@rule("nansum nanmean")
def some_not_numbers(call: Call, rng: np.random.Generator) -> None:
    subject(call).values[1::3] = np.nan


@rule("argsort sort topk argmax argmin")
def distinct_integers(call: Call, rng: np.random.Generator) -> None:
    x = subject(call)
    if x.dtype in ("int32", "int64"):
        x.values = rng.permutation(x.size) - x.size // 2
    if call.api.endswith("topk"):
        give(call.argument(1, "k"), 1)


@rule("cast astype")
def fits_any_dtype(call: Call, rng: np.random.Generator) -> None:
    if "uint8" in repr(call.argument(1, "dtype")):
        make_positive(subject(call))


@rule("clip")
def ordered_bounds(call: Call, rng: np.random.Generator) -> None:
    give(call.argument(1, "min"), -1)
    give(call.argument(2, "max"), 1)


@rule("arange")
def rising_range(call: Call, rng: np.random.Generator) -> None:
    for position, (name, value) in enumerate([("start", 1), ("end", 9), ("step", 2)]):
        give(call.argument(position, name), value)


@rule("linspace")
def several_points(call: Call, rng: np.random.Generator) -> None:
    give(call.argument(2, "num"), 7)


@rule("zeros ones empty full eye")
def small_sizes(call: Call, rng: np.random.Generator) -> None:
    give_each(call.argument(0, "shape", "num_rows"), [3, 2, 4, 2, 3, 2])
    if call.api.endswith("eye"):
        give(call.argument(1, "num_columns"), 4)


@rule("tile repeat_interleave")
def small_counts(call: Call, rng: np.random.Generator) -> None:
    give_each(call.argument(1, "repeat_times", "repeats"), [2, 1, 3, 2, 1, 2])


def _length(shape: Any) -> int:
    return shape.size if isinstance(shape, Tensor) else len(shape)


@rule("expand broadcast_to")
def wider_shape(call: Call, rng: np.random.Generator) -> None:
    shape = call.argument(1, "shape")
    sizes = [2] * _length(shape) + [2 if size == 1 else size for size in subject(call).shape]
    give_each(shape, sizes[-_length(shape) :])


@rule("reshape")
def same_count(call: Call, rng: np.random.Generator) -> None:
    shape = call.argument(1, "shape")
    give_each(shape, [-1] + [1] * (_length(shape) - 1))


@rule("gather index_select")
def places_on_axis(call: Call, rng: np.random.Generator) -> None:
    axis = call.argument(2, "axis", "dim")
    limit = subject(call).shape[axis if isinstance(axis, int) else 0]
    give_indices(call.argument(1, "index"), limit, rng)


@rule("take_along_axis put_along_axis index_sample index_add index_fill")
def places_along_axis(call: Call, rng: np.random.Generator) -> None:
    axis = call.argument(3 if "put" in call.api else 2, "axis", default=1)
    give_indices(call.argument(1, "indices", "index"), subject(call).shape[axis], rng)


@rule("gather_nd scatter_nd_add")
def coordinates(call: Call, rng: np.random.Generator) -> None:
    index = call.argument(1, "index")
    give_indices(index, np.array(subject(call).shape[: index.shape[-1]], int), rng)


@rule("scatter")
def distinct_rows(call: Call, rng: np.random.Generator) -> None:
    index, rows = call.argument(1, "index"), subject(call).shape[0]
    if call.argument(3, "overwrite", default=True):
        give(index, rng.permutation(rows))
    else:
        give_indices(index, rows, rng)


@rule("__getitem__ __setitem__")
def subscripts(call: Call, rng: np.random.Generator) -> None:
    key, shape = call.args[1], subject(call).shape
    items = [item for item in (key if isinstance(key, tuple) else (key,)) if item is not None]
    widths = [len(i.shape) if isinstance(i, Tensor) and i.dtype == "bool" else 1 for i in items]
    axis = 0
    for item, width in zip(items, widths, strict=True):
        if isinstance(item, Tensor) and item.dtype != "bool":
            give(item, rng.permutation(shape[axis]))
        axis += width + (len(shape) - sum(widths) if item is ... else 0)


@rule("bincount")
def natural_numbers(call: Call, rng: np.random.Generator) -> None:
    subject(call).values = abs(subject(call).values)


@rule("searchsorted bucketize")
def sorted_sequence(call: Call, rng: np.random.Generator) -> None:
    call.argument(int(call.api.endswith("bucketize")), "sorted_sequence").values.sort()


@rule("embedding")
def rows_of_table(call: Call, rng: np.random.Generator) -> None:
    give_indices(subject(call), call.argument(1, "weight").shape[0], rng)


@rule("one_hot")
def classes(call: Call, rng: np.random.Generator) -> None:
    give(call.argument(1, "num_classes"), 5)
    count = call.argument(1, "num_classes")
    give_indices(subject(call), count if isinstance(count, int) else 5, rng)


@rule("cross_entropy nll_loss")
def labels(call: Call, rng: np.random.Generator) -> None:
    scores, label = subject(call), call.argument(1, "label")
    axis = 1 if call.api.endswith("nll_loss") else call.argument(6, "axis", default=-1)
    make_positive(call.argument(2, "weight"))
    if not call.argument(7, "use_softmax", default=True):
        scores.values = scores.values / 5 + 0.5
    if "float" in label.dtype:
        weights = label.values.reshape(label.shape) + 2
        give(label, weights / weights.sum(axis, keepdims=True))
    else:
        give_indices(label, scores.shape[axis], rng)


@rule("binary_cross_entropy binary_cross_entropy_with_logits")
def probabilities(call: Call, rng: np.random.Generator) -> None:
    for tensor in list(tensors_in(call))[call.api.endswith("logits") :]:
        tensor.values = tensor.values / 5 + 0.5


@rule("batch_norm")
def positive_variance(call: Call, rng: np.random.Generator) -> None:
    make_positive(call.argument(2, "running_var"))


@rule("adaptive_avg_pool2d")
def positive_output_size(call: Call, rng: np.random.Generator) -> None:
    give(call.argument(1, "output_size"), [3, 2])
