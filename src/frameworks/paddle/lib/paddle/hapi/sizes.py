"""`summary` and `flops`: one forward pass, with a hook on each layer."""

from __future__ import annotations

import math
import warnings
from contextlib import contextmanager

from _capture import Captured

import paddle
from paddle import nn
from paddle._api import Any, Callable, Iterator, Tensor, function
from paddle.static import InputSpec


@contextmanager
def _watching(net: Any, layers: list[Any], hook: Callable[..., Any]) -> Iterator[None]:
    was_training = net.training
    for layer in net.sublayers(include_self=True):
        layer.full_name()  # which numbers them in the order of their making
    handles = [layer.register_forward_post_hook(hook) for layer in layers]
    net.eval()
    try:
        with paddle.no_grad():
            yield
    finally:
        for handle in handles:
            handle.remove()
        if was_training:
            net.train()


def _shapes(value: Any, other: Any = None) -> Any:
    if isinstance(value, (list, tuple)):
        return [_shapes(each, other) for each in value]
    return list(value.shape) if isinstance(value, Tensor) else other


def _is_shape(sizes: Any) -> bool:
    return not any([isinstance(size, (list, tuple, InputSpec)) for size in sizes])


def _elements(shapes: Any) -> int:
    return math.prod(shapes) if _is_shape(shapes) else sum(map(_elements, shapes))


def _definite(sizes: Any) -> Any:
    """Nested lists of shapes, in which an open size has become 1."""
    sizes = sizes.shape if isinstance(sizes, InputSpec) else sizes
    sizes = (sizes,) if isinstance(sizes, int) else sizes
    if not _is_shape(sizes):
        return [_definite(each) for each in sizes]
    shape = tuple([1 if size in (None, -1) else size for size in sizes])
    if sum([size in (None, -1) for size in sizes]) > 1 or min(shape, default=1) < 1:
        raise ValueError(f"summary: the sizes {sizes} must be positive, and only one may be open")
    return shape


def _random(shapes: Any, dtypes: Any) -> Any:
    are_several = isinstance(dtypes, (list, tuple))
    if isinstance(shapes, tuple):
        return paddle.rand(shapes).astype(dtypes[0] if are_several else dtypes or "float32")
    return list(map(_random, shapes, dtypes if are_several else [dtypes] * len(shapes)))


def _widths(rows: list[list[Any]], least: list[int]) -> list[int]:
    return [max(width, *[len(str(row[at])) for row in rows]) for at, width in enumerate(least)]


@function
def summary(net: Any, input_size: Any = None, dtypes: Any = None, input: Any = None) -> Any:
    """As in Paddle, it counts the parameters of the sublayers that ran."""
    if input_size is None:
        if not isinstance(input, (Tensor, list, tuple, dict)):
            raise ValueError("summary needs an input_size, or an input of tensors")
        shapes = _shapes(list(input.values()) if isinstance(input, dict) else input)
    elif isinstance(input_size, list):
        shapes = [_definite(each) for each in input_size]
    else:
        shapes = _definite(input_size)
    seen: dict[str, Any] = {}

    def note(layer: Any, inputs: Any, output: Any) -> None:
        number = layer.full_name().rpartition("_")[2]
        title = f"{type(layer).__name__}-{(int(number) if number.isdigit() else len(seen)) + 1}"
        own = [it for it in layer._parameters.values() if it is not None]
        counts = sum([it.size for it in own]), sum([it.size for it in own if it.trainable])
        seen[title] = _shapes(inputs), _shapes(output, []), *counts

    # A recurrent layer is a list of cells, and has their parameters as its own.
    layers = [
        layer
        for layer in net.sublayers(include_self=True)
        if isinstance(layer, (nn.SimpleRNN, nn.LSTM, nn.GRU))
        or not (
            isinstance(layer, (nn.Sequential, nn.LayerList)) or (layer is net and net.sublayers())
        )
    ]
    with _watching(net, layers, note):
        if input is None:
            net(*_random([shapes] if isinstance(shapes, tuple) else shapes, dtypes))
        else:
            net(input)
    total, trainable = (sum([row[at] for row in seen.values()]) for at in (2, 3))
    rows = [["Layer (type)", "Input Shape", "Output Shape", "Param #"]]
    rows += [[title, str(row[0]), str(row[1]), f"{row[2]:,}"] for title, row in seen.items()]
    widths = _widths(rows, [15, 20, 20, 15])
    head, *body = [
        " ".join([f"{it:^{n}}" for it, n in zip(row, widths, strict=True)]) for row in rows
    ]
    thin, thick = "-" * (sum(widths) + 5), "=" * (sum(widths) + 5)
    print(thin, head, thick, *body, thick, sep="\n")
    print(f"Total params: {total:,}\nTrainable params: {trainable:,}")
    print(f"Non-trainable params: {total - trainable:,}\n{thin}")
    sizes = {"Input size": _elements(shapes)}
    sizes["Forward/backward pass size"] = 2 * sum([_elements(row[1]) for row in seen.values()])
    sizes["Params size"] = total
    for title, count in (sizes | {"Estimated Total Size": sum(sizes.values())}).items():
        print(f"{title} (MB): {count * 4 / 2**20:.2f}")
    print(thin, end="\n\n")
    return {"total_params": total, "trainable_params": trainable}


def _of_convolution(layer: Any, x: Tensor, y: Tensor) -> float:
    window = x.shape[1] / layer._groups * math.prod(layer.weight.shape[2:])
    return y.size * (window + (layer.bias is not None))


def _of_adaptive_mean(layer: Any, x: Tensor, y: Tensor) -> float:
    return y.size * (math.prod(map(int.__floordiv__, x.shape[2:], y.shape[2:])) + 1)


# Paddle's estimates, in multiply-adds. They go by the exact class, and all else counts for nothing.
_ESTIMATES: dict[str, Callable[[Any, Tensor, Tensor], float]] = {
    "Conv1D Conv2D Conv3D Conv1DTranspose Conv2DTranspose Conv3DTranspose": _of_convolution,
    "AdaptiveAvgPool1D AdaptiveAvgPool2D AdaptiveAvgPool3D": _of_adaptive_mean,
    "AvgPool1D AvgPool2D AvgPool3D LeakyReLU": lambda layer, x, y: y.size,
    "BatchNorm BatchNorm2D": lambda layer, x, y: 2 * x.size,
    "Linear": lambda layer, x, y: layer.weight.shape[0] * y.size,
    "Dropout ReLU ReLU6": lambda layer, x, y: 0,
}


@function
def flops(net: Any, input_size: Any, custom_ops: Any = None, print_detail: bool = False) -> int:
    """A function in `custom_ops` is a hook that adds to its layer's `total_ops`."""
    if not isinstance(net, nn.Layer):
        warnings.warn(f"flops needs a Layer, not {type(net).__name__}", stacklevel=2)
        return -1
    while isinstance(net.forward, Captured):  # For good, as in Paddle.
        net.forward = net.forward.__wrapped__  # type: ignore[method-assign]
    custom = custom_ops or {}
    known = {getattr(nn, it): rule for names, rule in _ESTIMATES.items() for it in names.split()}
    leaves = [layer for layer in net.sublayers(include_self=True) if not list(layer.children())]
    for kind in dict.fromkeys(map(type, leaves)):
        way = "by custom_ops" if kind in custom else "" if kind in known else "as zero"
        print(f"{kind} is counted {way}".rstrip())
    shapes = {}

    def count(layer: Any, inputs: Any, output: Any) -> None:
        first = output[0] if isinstance(output, (list, tuple)) else output
        shapes[layer] = _shapes(inputs[0]), _shapes(first)
        if type(layer) in custom:
            custom[type(layer)](layer, inputs, output)
        elif type(layer) in known:
            layer.total_ops += int(known[type(layer)](layer, inputs[0], first))

    for layer in leaves:
        layer.total_ops = paddle.zeros([1], "int64")
    with _watching(net, leaves, count):
        net(paddle.randn(input_size))
    rows: list[list[Any]] = [["Layer Name", "Input Shape", "Output Shape", "Params", "Flops"]]
    for layer in leaves:
        if layer in shapes and layer is not net:
            size = sum([it.size for it in layer.parameters()])
            rows.append([layer.full_name(), *shapes[layer], size, int(layer.total_ops)])
        del layer.total_ops
    if print_detail:
        widths = [width + 2 for width in _widths(rows, [0] * 5)]
        rule = "+" + "+".join(["-" * width for width in widths]) + "+"
        head, *body = ["|" + "|".join(map(str.center, map(str, row), widths)) + "|" for row in rows]
        print(rule, head, rule, *body, rule, sep="\n")
    size, total = (sum([row[at] for row in rows[1:]]) for at in (3, 4))
    print(f"Total Flops: {total}     Total Params: {size}")
    return total
