"""What a script asks of its surroundings before it starts."""

from __future__ import annotations

import importlib

import paddle
from paddle._api import Any


def try_import(module_name: str, err_msg: str | None = None) -> Any:
    try:
        return importlib.import_module(module_name)
    except ImportError as error:
        if err_msg is None:
            raise
        raise ImportError(err_msg) from error


def _parts(version: str) -> list[int]:
    if not isinstance(version, str):
        raise TypeError(f"a version must be a str, not {type(version).__name__}")
    parts = version.split(".")
    if len(parts) > 4 or not all(map(str.isdigit, parts)):
        raise ValueError(f"{version!r} is no version of up to four numbers")
    return [*map(int, parts), 0, 0, 0][:4]


def require_version(min_version: str, max_version: str | None = None) -> None:
    own = _parts(paddle.__version__)
    least, most = _parts(min_version), own if max_version is None else _parts(max_version)
    if not least <= own <= most:
        wanted = f"{min_version} to {max_version}" if max_version else f"{min_version} or later"
        raise Exception(f"this is Paddle {paddle.__version__}, and the program needs {wanted}")
