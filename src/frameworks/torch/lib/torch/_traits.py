"""What Sotto's commands, and its tables of names, need to know of PyTorch."""

from __future__ import annotations

import torch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

package: Any = torch
TENSOR, LAYER = "torch:Tensor", "torch.nn:Module"  # as headings of the table
HEADINGS: dict[str, str] = {}  # classes whose names would lead to another class, or to none
_GATHERED = {  # for a module of PyTorch's `nn`, where Sotto has names that nothing else exports
    "modules.dropout": "modules.linear",
    "modules.instancenorm": "modules.batchnorm",
    "modules.module": "modules.state",
    "modules.padding": "modules.vision",
    "parameter": "modules.lazy",
    "utils.spectral_norm": "utils.norms",
    "utils.weight_norm": "utils.norms",
}


def other_homes(heading: str, kind: str) -> list[str]:
    """Modules in which Sotto may have what the table lists under this heading."""
    home = _GATHERED.get(heading.removeprefix("torch.nn."))
    return [f"torch.nn.{home}"] if home else []


def aliases() -> Any:
    """The module that understands other spellings of keywords."""
    from torch import _aliases

    return _aliases


def layer_class() -> Any:
    return package.nn.Module


def capture(function: Any) -> Any:
    return package.compile(function)


def capture_model(model: Any) -> Any:
    """One that the expression has compiled keeps its options, such as `fullgraph`."""
    is_compiled = hasattr(model, "_orig_mod") or hasattr(model, "_torchdynamo_orig_callable")
    return model if is_compiled else package.compile(model)


def random_floats(shape: list[int], dtype: str) -> Any:
    return package.randn(shape).to(getattr(package, dtype))


def random_integers(bound: int, shape: list[int], dtype: str) -> Any:
    return package.randint(0, bound, shape).to(getattr(package, dtype))
