"""Prints the outcome of each expression of a list, as JSON. It runs under CPython and Sotto."""

import functools
import importlib
import json
import math
import os
import sys
from typing import Any

import numpy as np
from operands import after, arrays, wavy

MISUSES = (ValueError, TypeError, IndexError, AssertionError, OverflowError, ZeroDivisionError)
IS_SOTTO = "--captured" in sys.argv


def described(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [described(each) for each in value]
    if hasattr(value, "dtype") and hasattr(value, "shape"):
        array = value.numpy() if hasattr(value, "numpy") else value
        kind = "array" if isinstance(array, np.ndarray) else "scalar"
        return [kind, str(array.dtype), list(array.shape), described(array.tolist())]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    return value if isinstance(value, (int, float)) else str(value)


def filled(layer: Any) -> Any:
    """The layer in float64, with weights that need no random generator."""
    for seed, each in enumerate(layer.to(dtype="float64").parameters()):
        each.set_value(wavy(seed, *each.shape) / 3)
    return layer


def of_numpy(text: str) -> Any:
    names = {"np": np, "T": np.testing, "R": np.random, "nan": math.nan, "inf": math.inf}
    narrow = {
        "b": np.array([True, False, True]),
        "u8": np.array([200, 3, 255], "uint8"),
        "i8": np.array([-128, 5, 127], "int8"),
        "i32": np.array([7, -2, 2**31 - 1], "int32"),
        "f16": np.array([0.1, -2.5, 60000], "float16"),
        "f32": np.array([0.1, -2.5, 3], "float32"),
        "g": np.arange(24).reshape(2, 3, 4),
    }
    return eval(text, {"after": after, **names, **narrow, **arrays()})


def of_paddle(text: str) -> Any:
    """The result, and the gradients of a weighted sum of its parts."""
    import paddle

    names = {"paddle": paddle, "fft": paddle.fft, "S": paddle.signal, "np": np, "after": after}
    names.update(nn=paddle.nn, F=paddle.nn.functional, filled=filled)
    names.update(C=paddle._C_ops, T=paddle.to_tensor, cpu=paddle.CPUPlace())
    names.update(L=paddle.linalg, ops=paddle.vision.ops)
    names.update(A=paddle.autograd, I=paddle.incubate.autograd)
    names["R"] = importlib.import_module("paddle.distributed.fleet.recompute")
    names["flat"] = lambda results: paddle.concat([each.flatten() for each in results])
    tensors = {name: paddle.to_tensor(a, stop_gradient=name == "i") for name, a in arrays().items()}
    function = eval(f"lambda {', '.join(tensors)}: {text}", names)
    result = function(**tensors)
    if IS_SOTTO:
        import sotto

        sotto.assert_same(paddle.jit.to_static(function)(**tensors), result)
    if not isinstance(result, paddle.Tensor) or result.stop_gradient:
        return result
    parts = paddle.as_real(result) if result.is_complex() else result
    (parts * paddle.to_tensor(wavy(0, *parts.shape)).astype(parts.dtype)).sum().backward()
    return [result, *[each.grad for each in tensors.values() if each.grad is not None]]


def outcome(evaluate: Any, text: str, misuses: tuple[type[Exception], ...]) -> Any:
    try:
        return described(evaluate(text))
    except misuses as error:
        kind = next(kind.__name__ for kind in misuses if isinstance(error, kind))
        is_gap = IS_SOTTO and __import__("_sotto").is_unsupported(error)
        return f"{kind}: {error}" if is_gap else kind
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def refusal(evaluate: Any, text: str) -> Any:
    try:
        return evaluate(text)
    except Exception:
        return "Error"


def main(path: str) -> None:
    evaluate = of_numpy if os.path.basename(path).startswith("numpy") else of_paddle
    if os.path.basename(path).startswith("paddle_training"):
        from training import of_training

        evaluate = of_training
    misuses: tuple[type[Exception], ...] = MISUSES
    if os.path.basename(path).startswith("torch"):
        from of_torch import of_torch

        evaluate, misuses = of_torch, (*MISUSES, RuntimeError)
    if os.path.basename(path).startswith("torch_training"):
        from torch_training import of_torch_training

        evaluate = of_torch_training
    with open(path) as file:
        lines = [line for line in file.read().splitlines() if line and not line.startswith("#")]
    texts = [text for line in lines for text in line.split("; ")]
    if os.path.basename(path).startswith("torch_misuse"):  # any error will do
        evaluate = functools.partial(refusal, evaluate)
    print(json.dumps({text: outcome(evaluate, text, misuses) for text in texts}))


if __name__ == "__main__":
    main(sys.argv[1])
