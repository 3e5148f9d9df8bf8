"""Runs a batch of calls, forward and backward. The same file runs under Paddle and under Sotto.

    worker.py BATCH

Each line of BATCH is a case in JSON. Its result goes to the file that the case names: a line of
JSON, then the bytes of the tensors that the line describes. A case with no result crashed.
"""

from __future__ import annotations

import json
import os
import sys
from typing import Any

import paddle

IS_SOTTO = sys.implementation.name == "sotto"
if IS_SOTTO:
    import _capture
    import _sotto
    import _tensor
    import sotto
    from paddle.jit.sot import symbolic_translate
else:
    import numpy

HALVES = ("float16", "bfloat16")


def dtype_of(x: Any) -> str:
    return str(x.dtype).removeprefix("paddle.")


def from_bytes(data: bytes, dtype: str, shape: list[int]) -> Any:
    if IS_SOTTO:
        return _tensor.from_bytes(data, dtype).reshape(shape)
    stored = "uint16" if dtype == "bfloat16" else dtype
    return paddle.to_tensor(numpy.frombuffer(data, stored).reshape(shape))


def to_bytes(x: Any) -> bytes:
    return _tensor.to_bytes(x) if IS_SOTTO else x.numpy().tobytes()


class Arguments:
    """A fresh copy of a case's arguments. If `widens`, float32 stands in for the 16-bit floats."""

    def __init__(self, case: dict[str, Any], widens: bool) -> None:
        self.widens = widens
        self.leaves: list[Any] = []
        with open(case["inputs"], "rb") as self.file:
            self.args = self.decode(case["args"])
            self.kwargs = {name: self.decode(value) for name, value in case["kwargs"].items()}

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return "float32" if self.widens and value in HALVES else value
        ((kind, content),) = value.items()
        if kind == "tensor":
            return self.tensor(*content)
        if kind == "dtype":
            return getattr(paddle, self.decode(content))
        if kind == "name":
            return {"bool": bool, "int": int, "float": float, "...": ...}[content]
        if kind == "float":
            return float(content)
        return tuple(self.decode(content)) if kind == "tuple" else slice(*self.decode(content))

    def tensor(self, dtype: str, shape: list[int], size: int) -> Any:
        x = from_bytes(self.file.read(size), dtype, shape)
        if self.widens and dtype in HALVES:
            x = x.astype("float32")
        if "float" in dtype:
            x.stop_gradient = False
            self.leaves.append(x)
        return x


def find(api: str) -> Any:
    """The function, made to return what it changes and to leave its arguments alone."""
    function: Any = paddle
    for name in api.split(".")[1:]:
        if name == "_C_ops":
            __import__("paddle._C_ops")
        function = getattr(function, name)

    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def update(x: Any, *args: Any, **kwargs: Any) -> Any:
        x = x.clone()
        function(x, *args, **kwargs)
        return x

    return update if name == "__setitem__" or (name[-1] == "_" and name[-2] != "_") else call


def flattened(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in flattened(item)]
    return [value]


def gradients(outputs: list[Any], leaves: list[Any]) -> list[Any]:
    """Of a weighted sum of the outputs. The weights differ, and are exact in every dtype."""
    roots = [y for y in outputs if isinstance(y, paddle.Tensor) and "float" in dtype_of(y)]
    roots = [y for y in roots if not y.stop_gradient]
    if not roots or not leaves:
        return [None] * len(leaves)
    weights = []
    for number, y in enumerate(roots):
        steps = (paddle.arange(int(y.size)) * 5 + number) % 13 - 4
        weights.append(((steps.astype("float32") + 0.5) / 8).astype(y.dtype).reshape(y.shape))
    return list(paddle.grad(roots, leaves, weights, allow_unused=True))


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"


def attempt(case: dict[str, Any], widens: bool = False, captures: bool = False) -> dict[str, Any]:
    result: dict[str, Any] = {}
    try:
        function, given = find(case["api"]), Arguments(case, widens)
        if captures:
            function = symbolic_translate(function)
        paddle.seed(1)
        result["outputs"] = flattened(function(*given.args, **given.kwargs))
        result["gradients"] = gradients(result["outputs"], given.leaves)
    except Exception as error:
        result["backward_error" if result else "error"] = describe(error)
        result["is_refusal"] = IS_SOTTO and _sotto.is_unsupported(error)
    return result


def under_sotto(case: dict[str, Any]) -> list[dict[str, Any]]:
    eager = attempt(case)
    _capture.clear_cache()
    with sotto.record() as events:
        captured = attempt(case, captures=True)
    try:
        sotto.assert_same(captured, eager)
    except AssertionError as difference:
        eager["mismatch"] = str(difference)
    eager["breaks"] = [each.code for each in events.breaks + events.fallbacks]
    return [eager]


def under_paddle(case: dict[str, Any]) -> list[dict[str, Any]]:
    return [attempt(case, widens) for widens in ([False, True] if case["has_halves"] else [False])]


def save(path: str, results: list[dict[str, Any]]) -> None:
    chunks = []
    for result in results:
        for values in (result.get("outputs", []), result.get("gradients", [])):
            for place, x in enumerate(values):
                if isinstance(x, paddle.Tensor):
                    chunks.append(to_bytes(x) if int(x.size) else b"")
                    values[place] = [dtype_of(x), list(x.shape), len(chunks[-1])]
                elif x is not None:
                    values[place] = repr(x)
    with open(path + ".part", "wb") as file:
        file.write(json.dumps(results).encode() + b"\n")
        for chunk in chunks:
            file.write(chunk)
    os.rename(path + ".part", path)


def main() -> None:
    with open(sys.argv[1]) as batch:
        cases = [json.loads(line) for line in batch]
    for case in cases:
        save(case["result"], under_sotto(case) if IS_SOTTO else under_paddle(case))


if __name__ == "__main__":
    main()
