"""Turns lines into cases for `worker.py`. It runs under Sotto, for opcheck's parser and inputs.

    prepare.py FOLDER

FOLDER/lines.json is a list of lines. For the Nth, this prints a line of JSON, and writes the bytes
of its tensors to FOLDER/N.inputs.
"""

import json
import math
import sys
from typing import Any

import _sotto
import _tensor
from opcheck import calls, inputs


def encode(value: Any, chunks: list[bytes]) -> Any:
    match value:
        case calls.Input():
            tensor = inputs.repeated(value.values, value.shape, value.dtype)
            chunks.append(_tensor.to_bytes(tensor))
            return {"tensor": [value.dtype, value.shape, len(chunks[-1])]}
        case calls.DType():
            return {"name" if value.is_python_type else "dtype": value.name}
        case list():
            return [encode(item, chunks) for item in value]
        case tuple():
            return {"tuple": encode(list(value), chunks)}
        case slice():
            return {"slice": encode([value.start, value.stop, value.step], chunks)}
        case float() if not math.isfinite(value):
            return {"float": str(value)}
    return {"name": "..."} if value is ... else value


def describe(line: str, path: str) -> dict[str, Any]:
    call = calls.parse(line)
    calls.require_op(call.api)
    inputs.choose(call, seed=0)
    chunks: list[bytes] = []
    description = {
        "api": call.api,
        "args": encode(call.args, chunks),
        "kwargs": {name: encode(value, chunks) for name, value in call.kwargs.items()},
        "has_halves": "float16" in line,
    }
    with open(path, "wb") as file:
        file.write(b"".join(chunks))
    return description


def main(folder: str) -> None:
    with open(f"{folder}/lines.json") as file:
        lines = json.load(file)
    for number, line in enumerate(lines):
        try:
            print(json.dumps(describe(line, f"{folder}/{number}.inputs")))
        except Exception as error:
            print(json.dumps({"error": str(error), "is_refusal": _sotto.is_unsupported(error)}))


if __name__ == "__main__":
    main(sys.argv[1])
