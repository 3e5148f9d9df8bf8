"""Builds a model of an installed library, and calls it once under `torch.compile(fullgraph=True)`.

Usage: program.py LIBRARY:MODEL[:SIZE] [--digest]

With `--digest` the weights need no random generator, the call is eager, and it prints a digest.
"""

import json
import sys
from typing import Any

import torch


def build(library: str, name: str, size: str = "224") -> tuple[Any, Any]:
    """The model, and its input."""
    if library == "transformers":
        import transformers

        model = getattr(transformers, name)
        return model(model.config_class()), torch.arange(32).reshape(1, 32) * 101
    image = (torch.arange(3 * int(size) ** 2) * 0.37).sin().reshape(1, 3, int(size), int(size))
    if library == "timm":
        import timm

        return timm.create_model(name), image
    import torchvision

    options = {"weights_backbone": None} if name.startswith(("deeplab", "fcn", "lraspp")) else {}
    return torchvision.models.get_model(name, **options), image


def main(which: str, *options: str) -> None:
    model, given = build(*which.split(":"))
    model.eval()
    with torch.no_grad():
        if options:
            sys.path.insert(0, f"{sys.path[0]}/../parity")
            from driver import digest, settle

            settle(model)
            print(json.dumps(digest(model(given))))
        else:
            torch.compile(model, backend="eager", fullgraph=True)(given)


if __name__ == "__main__":
    main(*sys.argv[1:])
