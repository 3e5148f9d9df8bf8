"""Runs one of GraphNet's Paddle samples, under Paddle or Sotto, and prints its digest as JSON.

    driver.py SAMPLE_FOLDER [--captured]

The inputs need no random generator, so both sides get the same bytes. A digest has, for each
output, its shape, its mean magnitude and eight of its elements.
"""

import json
import math
import sys
from typing import Any

import paddle

PERIOD = 65521


def load(path: str) -> dict:
    names: dict = {}
    with open(path, encoding="utf-8") as file:
        exec(compile(file.read(), path, "exec"), names)
    return names


def spread(count: int, salt: int) -> paddle.Tensor:
    """Numbers in [0, 1) that look unrelated."""
    places = paddle.arange(min(count, PERIOD), dtype="int64") + salt
    units = ((places * places * 31 + places * 7919) % 65537).astype("float32") / 65537
    return paddle.tile(units, [-(-count // PERIOD)])[:count] if count > PERIOD else units


def tensor_for(meta: Any, salt: int) -> paddle.Tensor:
    facts = vars(meta)
    shape = [1 if size is None else size for size in meta.shape]
    if facts.get("data") is not None:
        return paddle.to_tensor(meta.data, dtype=meta.dtype).reshape(shape)
    units = spread(math.prod(shape), salt).reshape(shape)
    low, high = facts.get("min_val", 0), facts.get("max_val", 2)
    if meta.dtype == "bool":
        return units > 0.5
    if "int" in meta.dtype:
        return (units * (high - low + 1)).floor().astype(meta.dtype) + low
    if facts.get("mean") is None or facts.get("std") is None:
        return (units * (high - low) + low).astype(meta.dtype)
    return paddle.clip((units - 0.5) * (0.7 * meta.std) + meta.mean, low, high).astype(meta.dtype)


def digest(result: Any) -> list:
    if isinstance(result, (list, tuple)):
        return [row for part in result for row in digest(part)]
    flat = result.astype("float64").flatten()
    count = flat.shape[0]
    picks = [float(flat[i * (count - 1) // 7]) for i in range(8)] if count else []
    return [
        {
            "shape": list(result.shape),
            "size": float(flat.abs().mean()) if count else 0.0,
            "picks": picks,
        }
    ]


def metas(folder: str) -> list[tuple[int, Any]]:
    """The class that describes each input, with a number of its own."""
    files = [load(f"{folder}/{name}_meta.py") for name in ("weight", "input")]
    values = [value for names in files for value in names.values()]
    return [(i, value) for i, value in enumerate(values) if isinstance(value, type)]


def run(folder: str, is_captured: bool = False) -> list:
    inputs = {meta.name: tensor_for(meta, 97 * i) for i, meta in metas(folder)}
    model = load(f"{folder}/model.py")["GraphModule"]()
    model.eval()
    with paddle.no_grad():
        return digest((paddle.jit.to_static(model) if is_captured else model)(**inputs))


if __name__ == "__main__":
    print(json.dumps(run(sys.argv[1], "--captured" in sys.argv)))
