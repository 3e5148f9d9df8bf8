"""Runs the cases of one paritybench file under PyTorch or Sotto, and prints a JSON line for each.

Usage: driver.py FILE eager|captured|whole [INDEX...]

`whole` is `torch.compile(fullgraph=True)`. Weights and inputs need no random generator, so both
sides get the same bytes. ../digests.py describes the digest.
"""

import json
import re
import sys
import types
from typing import Any

import torch

HELPERS = (
    "from _paritybench_helpers import _mock_config, _mock_layer, _paritybench_base, _fails_compile"
)
PACKAGES = "matplotlib|pandas|scipy|sklearn|tensorflow|torchaudio|torchtext|torchvision"
OTHERS = rf"(?m)^(import|from) ({PACKAGES})\b.*$"


def load_cases(path: str) -> list:
    """Leaves out the file's mocks, its imports of other packages, and its own test class."""
    with open(path, encoding="utf-8") as file:
        text = file.read().split("wraps = functools.wraps\n", 1)[1]
    text = re.sub(OTHERS, "", text[: text.rindex("\nclass Test_")].replace(HELPERS, ""))
    module: Any = types.ModuleType("cases")
    sys.modules["cases"] = module
    module._mock_config = types.SimpleNamespace
    module._mock_layer = lambda *args, **kwargs: torch.nn.ReLU()
    exec(compile(text, path, "exec"), vars(module))
    return module.TESTCASES


def spread(like: torch.Tensor, salt: int) -> torch.Tensor:
    """Numbers in (0, 1) that look unrelated."""
    places = torch.arange(like.numel()) % 65521 + salt
    return (
        (((places * places * 31 + places * 7919) % 65537 + 1) / 65539)
        .reshape(like.shape)
        .to(like.dtype)
    )


def settled(value: Any, salt: int) -> Any:
    if isinstance(value, (list, tuple)):
        return type(value)(settled(part, salt + 13 * i) for i, part in enumerate(value))
    if isinstance(value, dict):
        return {key: settled(part, salt + 17 * i) for i, (key, part) in enumerate(value.items())}
    return (
        spread(value, salt)
        if isinstance(value, torch.Tensor) and value.is_floating_point()
        else value
    )


def digest(result: object) -> list:
    if isinstance(result, (list, tuple, dict)):
        return [
            row
            for part in (result.values() if isinstance(result, dict) else result)
            for row in digest(part)
        ]
    if not isinstance(result, torch.Tensor):
        return []
    flat = result.double().flatten()
    count = flat.numel()
    picks = [float(flat[i * (count - 1) // 7]) for i in range(8)] if count else []
    return [
        {
            "shape": list(result.shape),
            "size": float(flat.abs().mean()) if count else 0.0,
            "picks": picks,
        }
    ]


def settle(model: torch.nn.Module) -> None:
    for i, (_, weight) in enumerate(sorted(model.named_parameters())):
        fan_in = weight[0].numel() if weight.dim() > 1 else 1
        weight.copy_(
            (spread(weight, 97 * i) - 0.4) * (3 / max(fan_in, 1) ** 0.5 if weight.dim() > 1 else 1)
        )


def run_case(case: tuple, mode: str) -> list:
    kind, init_args, forward_args, _ = case
    args, kwargs = init_args()
    model = kind(*args, **kwargs)
    model.eval()
    with torch.no_grad():
        settle(model)
        args, kwargs = settled(forward_args(), 5)
        if mode != "eager":
            torch.compiler.reset()
            model = torch.compile(model, backend="eager", fullgraph=mode == "whole")
        return digest(model(*args, **kwargs))


def main() -> None:
    path, mode, *chosen = sys.argv[1:]
    cases = load_cases(path)
    for index in map(int, chosen) if chosen else range(len(cases)):
        try:
            row: dict[str, object] = {"digest": run_case(cases[index], mode)}
        except Exception as error:
            row = {"error": f"{type(error).__name__}: {error}"[:200]}
        print(json.dumps({"index": index, **row}), flush=True)


if __name__ == "__main__":
    main()
