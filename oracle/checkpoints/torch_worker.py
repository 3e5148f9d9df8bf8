"""torch_worker.py READ WRITE: prints what the files of one folder hold, and fills another."""

import argparse
import collections
import json
import os
import pickle
import sys
import warnings
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import nn

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64".split()


class Marked(torch.Tensor):
    pass


def counting(*shape: int) -> Any:
    return torch.arange(int(np.prod(shape)), dtype=torch.float32).reshape(shape) / 4


def network() -> Any:
    layers = nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.ReLU(), nn.Flatten(), nn.Linear(2, 2)
    model = nn.Sequential(*layers, nn.LayerNorm(2), nn.Dropout(), nn.Linear(2, 2)).eval()
    for param in model.parameters():
        param.data = counting(*param.shape)
    model[7].weight = model[4].weight
    return model


def weights() -> dict[str, Any]:
    x, noted, z = counting(3, 4), counting(2), torch.complex(counting(2, 2), -counting(2, 2))
    noted.note = [1, "a"]
    return {
        "dtypes": {name: counting(2, 3).to(getattr(torch, name)) for name in DTYPES},
        "views": [x, x.t(), x[1], x[:, ::2], x[0, 1].expand(2, 2), x[:0], x, z, z.t(), z[1]],
        "flags": [counting().requires_grad_(), nn.Parameter(x), nn.Parameter(x, False), noted],
        "state": network().state_dict(),
        "plain": [None, 2**70, -1.5, "é" * 5000, b"\xff", {1}, (1, [2]), 1j, bytearray(b"a")],
        "named": [x.shape, torch.int8, torch.device("cuda:1"), collections.Counter("aab")],
    }


def objects() -> dict[str, Any]:
    model = network()
    return {
        "options": argparse.Namespace(rate=0.5, mean=counting(2)),
        "numpy": [np.arange(6.0).reshape(2, 3), np.float32(1.5), np.dtype("int16")],
        "subclass": counting(2).as_subclass(Marked),
        "model": model,
        "optimizer": torch.optim.Adagrad(model.parameters()),
        "table": collections.defaultdict(list, a=[1]),
    }


def shown(value: Any, seen: list[Any]) -> Any:
    """A tensor's elements are changed once it is shown, so that any sharing shows too."""
    kind = type(value).__name__.replace("ComplexTensor", "Tensor")
    if isinstance(value, nn.Module):
        return [repr(value), shown([value(counting(1, 1, 2, 2)), value.state_dict()], seen)]
    if isinstance(value, torch.Tensor):
        strides = [step for step, size in zip(value.stride(), value.shape, strict=True) if size > 1]
        facts = [kind, str(value.dtype), list(value.shape), value.requires_grad, vars(value)]
        facts += [repr(value.tolist()), strides if value.numel() else None]
        facts.append([value is other for other in seen])
        seen.append(value)
        if value.numel():
            value.detach()[(0,) * value.ndim].fill_(len(seen))
        return facts
    if isinstance(value, dict):
        metadata = getattr(value, "_metadata", None)
        return [kind, metadata, *[[key, shown(part, seen)] for key, part in value.items()]]
    if isinstance(value, argparse.Namespace):
        return shown(vars(value), seen)
    if isinstance(value, torch.optim.Optimizer):
        return [kind, shown(value.state_dict()["state"], seen)]
    return [shown(part, seen) for part in value] if kind == "list" else repr(value)


def read(path: str) -> Any:
    if path.endswith("pickle"):
        with open(path, "rb") as file:
            return pickle.load(file)
    if not path.endswith("safetensors"):
        return torch.load(path, weights_only="objects" not in path and not path.endswith("old"))
    with safetensors.safe_open(path, "pt") as file:
        parts = [file.get_slice(name) for name in file.keys()]
        facts = [[part.get_dtype(), part.get_shape(), part[1:].tolist()] for part in parts]
        return [
            file.metadata(),
            repr(facts),
            dict(sorted(safetensors.torch.load_file(path).items())),
        ]


def write(folder: str) -> None:
    os.makedirs(folder)
    for title, values in ("weights", weights()), ("objects", objects()):
        for name, value in values.items():
            torch.save(value, f"{folder}/{title} {name}")
            torch.save(value, f"{folder}/{title} {name} old", _use_new_zipfile_serialization=False)
    torch.save([objects()["numpy"], weights()["views"]], f"{folder}/objects 4", pickle_protocol=4)
    with open(f"{folder}/flags.pickle", "wb") as file:
        pickle.dump(weights()["flags"], file)
    safetensors.torch.save_file(weights()["dtypes"], f"{folder}/dtypes.safetensors", {"a": "é"})
    model = network()[4:]
    safetensors.torch.save_model(model, f"{folder}/tied.safetensors")
    safetensors.torch.load_model(model, f"{folder}/tied.safetensors")


def main(source: str, target: str) -> None:
    warnings.simplefilter("ignore")
    write(target)
    found = {}
    for name in sorted(os.listdir(source)) if os.path.exists(source) else ():
        try:
            found[name] = shown(read(f"{source}/{name}"), [])
        except Exception as error:
            print(f"{name}: {type(error).__name__}: {error}", file=sys.stderr)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
