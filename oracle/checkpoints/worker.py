"""`worker.py READ WRITE` goes on from the files in one folder, and writes its own in another.

It runs under Paddle and under Sotto, and prints JSON: the losses, and what each file gave.
"""

import json
import math
import pickle
import sys
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn, optimizer

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
STEPS = 4


def wavy(*shape: int) -> Any:
    values = [2 * math.sin(1 + at * at * 0.7) for at in range(math.prod(shape))]
    return paddle.to_tensor(np.array(values, "float32").reshape(shape))


def train(read: str, write: str) -> list[float]:
    losses = []
    for rule in ("AdamW", "Momentum", "RMSProp", "Adagrad"):
        with paddle.utils.unique_name.guard():
            model = nn.Sequential(
                *[nn.Conv2D(2, 3, 3, bias_attr=False), nn.BatchNorm2D(3), nn.Tanh()],
                *[nn.Flatten(), nn.Linear(12, 5), nn.LayerNorm(5)],
            )
            for parameter in model.parameters():
                parameter.set_value(wavy(*parameter.shape).abs())
            rate = optimizer.lr.LinearWarmup(optimizer.lr.CosineAnnealingDecay(0.02, 9), 3, 0, 0.02)
            stepper = getattr(optimizer, rule)(learning_rate=rate, parameters=model.parameters())
            if Path(read).is_dir():
                model.set_state_dict(paddle.load(f"{read}/{rule}.pdparams"))
                stepper.set_state_dict(paddle.load(f"{read}/{rule}.pdopt"))
            for _ in range(STEPS):
                loss = nn.functional.cross_entropy(model(wavy(5, 2, 4, 4)), paddle.arange(5))
                loss.backward()
                stepper.step()
                stepper.clear_grad()
                rate.step()
                losses.append(float(loss))
        paddle.save(model.state_dict(), f"{write}/{rule}.pdparams")
        paddle.save(stepper.state_dict(), f"{write}/{rule}.pdopt")
    return losses


def named(tensor: Any, name: str) -> Any:
    tensor.name = name
    return tensor


def write_values(folder: str) -> None:
    state = {name: named(wavy(2, 3).abs().astype(name), name) for name in DTYPES.split()}
    state |= {"none": named(wavy(3, 0), "n"), "one": named(wavy(), "o")}
    state |= {"turned": named(wavy(2, 3).T, "t"), "long": named(wavy(70_001), "l")}
    plain = [
        None,
        True,
        -1,
        2**31,
        -(2**70),
        0.1,
        1j,
        "é" * 5000,
        {2},
        (),
        np.float32(2),
        np.int64(3),
    ]
    arrays = {"columns": np.arange(6.0).reshape(2, 3).T, "flags": np.array([True, False])}
    values = {
        "state": state | {"extra": {"rate": np.float64(0.5), "array": np.ones(2)}},
        "nested": OrderedDict(model=state, plain=plain, arrays=arrays),
        "single": state["bfloat16"],
        "arrays": [arrays, 1],
    }
    for name, value in values.items():
        for protocol in (2, 3, 4):
            paddle.save(value, f"{folder}/{name}{protocol}.pd", protocol)
    Path(folder, "fifth.pd").write_bytes(pickle.dumps(arrays, 5))
    Path(folder, "tensors.pickle").write_bytes(pickle.dumps([state["bfloat16"], state["int8"]]))
    kept = {
        key: value.contiguous() for key, value in state.items() if key not in ("complex128", "none")
    }
    paddle.save(kept, f"{folder}/state.safetensors", safetensors=True)
    np.save(f"{folder}/columns.npy", arrays["columns"])
    np.savez(f"{folder}/arrays.npz", np.float32(1), **arrays)
    np.savez_compressed(f"{folder}/packed.npz", long=state["long"].numpy(), **arrays)
    np.savez(f"{folder}/empty.npz")


def described(value: Any) -> Any:
    if isinstance(value, paddle.Tensor):
        name = "" if "_" in value.name else value.name  # The others are made up.
        numbers = value.astype("complex128").flatten().tolist()
        return [name, str(value.dtype), list(value.shape), value.stop_gradient, repr(numbers)]
    if isinstance(value, (np.ndarray, np.generic)):
        return [type(value).__name__, str(value.dtype), value.shape, value.tolist()]
    if isinstance(value, (dict, list, tuple)):
        parts = value.items() if isinstance(value, dict) else value
        return [type(value).__name__, *map(described, parts)]
    return repr(value)


def read_value(file: Path) -> Any:
    match file.suffix:
        case ".pd":
            return [paddle.load(str(file)), paddle.load(str(file), keep_name_table=True)]
        case ".pickle":
            return [pickle.loads(file.read_bytes()), paddle.load(str(file))]
        case ".safetensors":
            return paddle.load(str(file), safetensors=True)
    return np.load(file) if file.suffix == ".npy" else dict(np.load(file))


def main(read: str, write: str) -> None:
    losses = train(read, write)
    write_values(write)
    files = [file for file in Path(read).glob("*") if file.suffix not in (".pdparams", ".pdopt")]
    print(json.dumps([losses, {file.name: described(read_value(file)) for file in files}]))


if __name__ == "__main__":
    main(*sys.argv[1:])
