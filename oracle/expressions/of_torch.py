"""Evaluates an expression of PyTorch, with the gradients of a weighted sum of its results."""

import math
import re
import sys
from typing import Any

import numpy as np
import torch
import torch.utils.checkpoint
from operands import after, arrays, wavy

NARROW = {
    "b": ([True, False, True], torch.bool),
    "u8": ([200, 3, 255], torch.uint8),
    "i8": ([-128, 5, 127], torch.int8),
    "i32": ([7, -2, 2**31 - 1], torch.int32),
    "f16": ([0.1, -2.5, 60000], torch.float16),
    "f32": ([0.1, -2.5, 3], torch.float32),
}


def filled(module: Any) -> Any:
    """The module in float64, with weights that need no random generator."""
    with torch.no_grad():
        for seed, each in enumerate(module.double().parameters()):
            each.copy_(torch.tensor(wavy(seed, *each.shape) / 3))
    return module


def custom(forward: Any, backward: Any, **more: Any) -> Any:
    """The `apply` of an autograd Function."""
    parts = {"forward": forward, "backward": backward, **more}
    made: Any = type(
        "Custom", (torch.autograd.Function,), {k: staticmethod(parts[k]) for k in parts}
    )
    return made.apply


def under(mode: Any, compute: Any) -> Any:
    with mode:
        return compute()


def tensors_in(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [tensor for part in value for tensor in tensors_in(part)]
    return [value] if isinstance(value, torch.Tensor) else []


def plain(value: Any) -> Any:
    """With each tensor as its dtype, shape, flag and elements."""
    if isinstance(value, (list, tuple)):
        return [plain(part) for part in value]
    if isinstance(value, torch.Tensor):
        return [str(value.dtype), list(value.shape), value.requires_grad, value.tolist()]
    return value


def operands(text: str) -> dict[str, Any]:
    """Those that the expression names."""
    words = re.findall(r"\w+", text)
    wide = {name: array for name, array in arrays().items() if name in words}
    found = {name: torch.tensor(array, requires_grad=name != "i") for name, array in wide.items()}
    return found | {
        k: torch.tensor(v, dtype=dtype) for k, (v, dtype) in NARROW.items() if k in words
    }


def of_torch(text: str) -> Any:
    names = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "T": torch.tensor, "np": np}
    names.update(after=after, filled=filled, nan=math.nan, inf=math.inf)
    names.update(A=torch.autograd, C=torch.utils.checkpoint, custom=custom, under=under)
    names.update(then=lambda *steps: steps[-1])
    names.update(mixed=torch.autocast("cpu"), half=torch.autocast("cpu", torch.float16))
    names.update(L=torch.linalg, D=torch.distributions)
    tensors = operands(text)
    function = eval(f"lambda {', '.join(tensors)}: {text}", names)
    result = function(**tensors)
    if "--captured" in sys.argv:
        import sotto

        sotto.assert_same(torch.compile(function)(**operands(text)), result)
    shown = plain(result)
    parts = [each for each in tensors_in(result) if each.requires_grad]
    if not parts:
        return shown
    parts = [torch.view_as_real(each.clone()) if each.is_complex() else each for each in parts]
    weights = [torch.tensor(wavy(seed, *each.shape)) for seed, each in enumerate(parts)]
    total: Any = sum([(each * weight).sum() for each, weight in zip(parts, weights, strict=True)])
    total.backward()
    return [shown, *[plain(each.grad) for each in tensors.values() if each.is_leaf]]
