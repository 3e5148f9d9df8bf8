"""Captures one case and calls it at four sizes: `REFS=... sotto check driver.py NAME`."""

import importlib
import os
import random
import sys
import types
from collections.abc import Callable
from typing import Any

import inputs
import numpy as np
import paddle
import sets

SIZES = (2, 3, 5, 4)


def load(case: sets.Case) -> types.ModuleType:
    folder = os.path.join(os.environ["REFS"], case.folder)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    return importlib.import_module(case.module)


def fill(layer: Any) -> None:
    for weight in layer.parameters():
        if not weight.stop_gradient:
            values = inputs.real(*weight.shape) * 0.2 + (0 if weight.ndim > 1 else 0.3)
            weight.set_value(values.astype(weight.dtype))


def is_capturable(target: Any) -> bool:
    """`to_static` takes a function, or a layer that is called through its `forward`."""
    is_function = isinstance(target, types.FunctionType)
    return is_function or type(target).__call__ is paddle.nn.Layer.__call__


def build(case: sets.Case) -> tuple[Any, Callable[[int], Any]]:
    """Gives what to capture, and a function from a size to the arguments and keywords of a call."""
    names = vars(load(case)) | vars(inputs)
    names |= {"nn": paddle.nn, "pack": lambda *args, **kwargs: (args, kwargs)}
    for seed in (paddle.seed, np.random.seed, random.seed):
        seed(0)
    target = eval(case.target, names)
    if isinstance(target, paddle.nn.Layer):
        fill(target)
        if case.evaluates:
            target.eval()
    arguments_at = eval(f"lambda n: pack({case.arguments})", names)
    if is_capturable(target):
        return target, arguments_at
    # Paddle raises on a captured function that takes `*args`.
    return lambda args, kwargs: target(*args, **kwargs), lambda n: (arguments_at(n), {})


def capture(target: Any) -> Any:
    return paddle.jit.to_static(target, full_graph=False, backend=None)


def main(name: str) -> None:
    target, arguments_at = build(sets.find(name))
    captured = capture(target)
    for size in SIZES:
        args, kwargs = arguments_at(size)
        captured(*args, **kwargs)


if __name__ == "__main__":
    main(sys.argv[1])
