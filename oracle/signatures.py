"""Compares the parameters and keyword aliases of Paddle's functions with those of Sotto's.

Paddle's aliases are found by trying them: a decorator's on a spy that stands for the function
inside it, and a native function's on sample arguments. Names that Sotto lacks are passed over.
"""

import argparse
import contextlib
import importlib
import inspect
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from names import spellings_in, wrappers_of

HERE = Path(__file__).resolve().parent
MODULES = """paddle paddle.compat paddle.fft paddle.linalg paddle.nn paddle.nn.functional
    paddle.nn.init paddle.nn.initializer paddle.nn.utils paddle.optimizer paddle.optimizer.lr
    paddle.signal""".split()
MARK = object()


def callables() -> Iterator[tuple[str, Any]]:
    for name in MODULES:
        module = importlib.import_module(name)
        for key in getattr(module, "__all__", None) or dir(module):
            value = getattr(module, key)
            if key[0] == "_" or not callable(value):
                continue
            if not isinstance(value, type):
                yield f"{name}.{key}", value
            for member, method in vars(value).items() if isinstance(value, type) else ():
                if inspect.isroutine(method) and (member[0] != "_" or member == "__init__"):
                    yield f"{name}.{key}.{member}", method


def decorators_aliases(function: Any, names: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for wrapper in wrappers_of(function):
        for cell in getattr(wrapper, "__closure__", None) or ():
            if cell.cell_contents is not wrapper.__wrapped__:
                continue
            words = spellings_in(wrapper) - set(names)
            cell.cell_contents = lambda *args, **given: given
            for word in words:
                with contextlib.suppress(Exception):
                    given = wrapper(**{word: MARK})
                    found.update([(word, key) for key in names if given.get(key) is MARK])
            cell.cell_contents = wrapper.__wrapped__
    return found


def native_aliases(function: Any, parameters: Any, pairs: set[tuple[str, str]]) -> dict[str, str]:
    """Those of the pairs that it takes. `out` is tried too, since it is not always declared."""
    paddle = sys.modules["paddle"]
    x = paddle.ones([1] * {"bmm": 3, "grid_sample": 4}.get(function.__name__.strip("_"), 2))
    samples = {"grid": paddle.zeros([1, 1, 1, 2]), "shifts": 1, "num_groups": 1, "value": x[0]}
    samples["indices"] = [paddle.zeros([1], "int64")]
    needed = {each.name: samples.get(each.name, x) for each in parameters}
    needed |= {each.name: each.default for each in parameters if each.default is not each.empty}

    # Paddle crashes if what it is to change in place is given by keyword.
    target = [needed.pop("x")] if function.__name__.endswith("_") else []

    def takes(given: dict[str, Any]) -> bool:
        try:
            function(*target, **given)
        except Exception:
            return False
        return True

    if not takes(needed) or takes(needed | {"no_such_keyword": 1}):
        return {}
    found = {"out": "out"} if takes(needed | {"out": paddle.empty([0])}) else {}
    for alias, name in sorted(pairs):
        if name in needed and alias not in needed:
            if takes({alias if key == name else key: value for key, value in needed.items()}):
                found[alias] = name
    return found


def describe_paddle() -> dict[str, Any]:
    rows: dict[str, dict[str, Any]] = {}
    natives = []
    for title, function in callables():
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            continue
        named = [each for each in parameters if "VAR" not in each.kind.name]
        rows[title] = {
            "positional": [each.name for each in named if each.kind is not each.KEYWORD_ONLY],
            "named": [each.name for each in named],
            "defaults": {
                each.name: each.default
                for each in named
                if type(each.default) in (bool, int, float, str, type(None))
            },
            "aliases": decorators_aliases(function, [each.name for each in named]),
        }
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code and code.co_varnames == ("args", "kwargs") and "_C_ops" in code.co_names:
            natives.append((title, function, named))
    pairs = {pair for row in rows.values() for pair in row["aliases"].items()}
    pairs |= {("mat2", "y"), ("tensor", "y"), ("dims", "axis"), ("keepdims", "keepdim")}
    pairs |= {("dim1", "axis1"), ("dim2", "axis2"), ("values", "value"), ("eps", "epsilon")}
    for title, function, named in natives:
        rows[title]["aliases"] |= native_aliases(function, named, pairs)
    return rows


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle signatures", description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="one that has Paddle")
    python = parser.parse_args(arguments).python
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([python, str(HERE / "signatures.py")], cwd=folder, check=True)
        worker = [str(HERE.parent / "build/sotto"), "run", str(HERE / "signatures_worker.py")]
        done = subprocess.run(worker, cwd=folder, capture_output=True, text=True)
    is_whole = done.stdout.endswith(" differences\n")  # a gap that it catches gives exit 3 anyway
    print(done.stdout if is_whole else done.stderr, end="")
    return 0 if done.stdout.endswith(" 0 unknown differences\n") else 1


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    Path("signatures.json").write_text(json.dumps(describe_paddle()))
