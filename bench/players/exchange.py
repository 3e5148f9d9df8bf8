"""Nested tensors in a file, so that every contestant gets the same inputs.

The file has one line of JSON, in which each tensor stands as a dtype and a shape, and then the
elements of each in turn.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np


def save(path: str, tree: Any, to_array: Callable[[Any], Any]) -> None:
    arrays = []

    def outline(node: Any) -> Any:
        if isinstance(node, dict):
            return {"dict": {key: outline(item) for key, item in node.items()}}
        if isinstance(node, (list, tuple)):
            return {type(node).__name__: [outline(item) for item in node]}
        arrays.append(array := to_array(node))
        return {"array": [str(array.dtype), list(array.shape), array.nbytes]}

    with open(path, "wb") as file:
        file.write(json.dumps(outline(tree)).encode() + b"\n")
        for array in arrays:
            file.write(array.tobytes())


def load(path: str, to_tensor: Callable[[Any], Any]) -> Any:
    def build(node: dict[str, Any]) -> Any:
        ((kind, contents),) = node.items()
        if kind == "dict":
            return {key: build(item) for key, item in contents.items()}
        if kind == "array":
            dtype, shape, size = contents
            return to_tensor(np.frombuffer(file.read(size), dtype).reshape(shape))
        return (list if kind == "list" else tuple)(build(item) for item in contents)

    with open(path, "rb") as file:
        return build(json.loads(file.readline()))
