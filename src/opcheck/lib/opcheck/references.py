"""What a call's results should be, by other means than the kernels that are being checked."""

from __future__ import annotations

from contextlib import contextmanager

import _compare
import _tensor
import paddle

from opcheck.calls import Call, Input
from opcheck.passes import floats_in, is_float, weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

# For z(x, y): z, then its derivatives by x, y, xx, xy and yy.
CLOSED_FORMS: dict[str, Callable[[Any, Any], tuple[Any, ...]]] = {
    "add": lambda x, y: (x + y, 1, 1, 0, 0, 0),
    "subtract": lambda x, y: (x - y, 1, -1, 0, 0, 0),
    "multiply": lambda x, y: (x * y, y, x, 0, 1, 0),
    "divide": lambda x, y: (x / y, 1 / y, -x / y**2, 0, -1 / y**2, 2 * x / y**3),
}
OPERATORS = {
    "__add__": "add",
    "__sub__": "subtract",
    "__mul__": "multiply",
    "__truediv__": "divide",
}

# Each pass starts from what the last one rounded, and rounds again.
PASSES = {"output": 1, "gradients": 2, "second_gradients": 4}


def _bisected(x: Any, axis: int) -> Any:
    """Sums by adding one half of the axis to the other, over and over."""
    x = x.moveaxis(axis, 0)
    while len(x) > 1:
        half = len(x) // 2
        pairs = x[:half] + x[half : 2 * half]
        x = paddle.concat([pairs, x[-1:]]) if len(x) % 2 else pairs
    return x.moveaxis(0, axis)


@contextmanager
def pairwise_sums() -> Iterator[None]:
    """Makes every sum that the library asks for a pairwise one, which uses no reduction kernel."""
    kernel = _tensor.sum

    def pairwise(x: Any, axis: Any = None, keepdim: bool = False) -> Any:
        total = kernel(x, axis, keepdim)  # for its checks, its shape and its history
        if x.size and is_float(x):
            with paddle.no_grad():
                for each, size in enumerate(kernel(x, axis, True).shape):
                    x = _bisected(x, each) if size == 1 else x
                _tensor.write(total, x.reshape(total.shape))
        return total

    _tensor.sum = pairwise
    try:
        yield
    finally:
        _tensor.sum = kernel


def has_closed_form(call: Call) -> bool:
    arguments = [*call.args, *call.kwargs.values()]
    return (
        OPERATORS.get(call.name, call.name) in CLOSED_FORMS
        and list(call.kwargs) == ["x", "y"][len(call.args) :]
        and len(arguments) == 2
        and all(isinstance(each, Input) and each.is_float for each in arguments)
    )


def _summed_to(gradient: Any, x: Any) -> Any:
    """Undoes broadcasting."""
    shape = [1] * (gradient.ndim - x.ndim) + x.shape
    axes = [axis for axis, size in enumerate(shape) if size != gradient.shape[axis]]
    return (gradient.sum(axes) if axes else gradient).reshape(x.shape)


def closed_form(call: Call, x: Any, y: Any) -> dict[str, Any]:
    """The results of a run at order 2, with no use of autograd."""
    z, zx, zy, zxx, zxy, zyy = CLOSED_FORMS[OPERATORS.get(call.name, call.name)](x, y)
    (w,), (p, q) = weights([z]), weights([x, y])
    return {
        "output": z,
        "gradients": [_summed_to(w * zx, x), _summed_to(w * zy, y)],
        "second_gradients": [
            _summed_to(w * (p * zxx + q * zxy), x),
            _summed_to(w * (p * zxy + q * zyy), y),
            p * zx + q * zy,
        ],
    }


def unique_by_counting(call: Call, x: Any) -> Any:
    """What `paddle.unique` should return, worked out on Python lists."""
    axis, dtype = call.argument(4, "axis"), call.argument(5, "dtype", default="int64")
    parts = x.reshape([-1]) if axis is None else x.moveaxis(axis, 0)
    keys = parts.tolist()
    places: dict[str, list[int]] = {}
    for place, row in enumerate((parts + 0).tolist() if is_float(x) else keys):  # -0.0 is 0.0
        places.setdefault(repr(row), []).append(place)
    groups = sorted(places.values(), key=lambda group: keys[group[0]])
    firsts = [group[0] for group in groups]
    inverse = sorted((place, number) for number, group in enumerate(groups) for place in group)
    extras = {
        "return_index": firsts,
        "return_inverse": [number for _, number in inverse],
        "return_counts": [len(group) for group in groups],
    }
    values = parts[paddle.to_tensor(firsts, "int64")]
    outputs = [values if axis is None else values.moveaxis(0, axis)]
    for position, (option, numbers) in enumerate(extras.items(), 1):
        if call.argument(position, option):
            outputs.append(paddle.to_tensor(numbers, getattr(dtype, "name", dtype)))
    return tuple(outputs) if len(outputs) > 1 else outputs[0]


def _tolerance(expected: Any, precision: Any, terms: int) -> tuple[float, float]:
    """An element may be off by a share of its own size and of its tensor's mean size.

    Where terms cancel, that is too little. Sums are kept in float32 at least, so the rest is scaled
    from that dtype's tolerance, even for narrower ones.
    """
    relative, _ = _compare.default_tolerance(precision, terms)
    _, cancelled = _compare.default_tolerance(
        "float32" if precision.itemsize < 4 else precision, terms
    )
    sample = abs(expected.detach().reshape([-1])[: 1 << 20].astype("float64"))
    typical = float(paddle.nan_to_num(sample, 0, 0).mean()) if expected.size else 0
    return relative, relative * typical + cancelled


def departure(results: dict[str, Any], expected: dict[str, Any], amp: str | None) -> str | None:
    """How `results` first depart from a reference, if they do by more than rounding explains."""
    floats = floats_in(list(results.values()))
    dtypes = [x.dtype for x in floats] + [getattr(paddle, amp or "float64")]
    precision = max(dtypes, key=lambda dtype: paddle.finfo(dtype).eps)
    largest = max([x.size for x in floats], default=1)

    def first(ours: Any, theirs: Any, name: str) -> str | None:
        if (
            isinstance(ours, (list, tuple))
            and type(ours) is type(theirs)
            and len(ours) == len(theirs)
        ):
            found = (first(ours[i], theirs[i], f"{name}[{i}]") for i in range(len(ours)))
            return next((each for each in found if each), None)
        if ours is None and is_float(theirs) and not name.startswith("output"):
            ours = paddle.zeros_like(theirs)  # no gradient is a gradient of zeros
        if not is_float(theirs):
            return _compare.departure(ours, theirs, name)
        rtol, atol = _tolerance(theirs, precision, largest // max(theirs.size, 1))
        passes = PASSES[name.partition("[")[0]]
        return _compare.departure(ours, theirs, name, rtol * passes, atol * passes, None, True)

    found = (first(results[name], theirs, name) for name, theirs in expected.items())
    return next((each for each in found if each), None)
