"""What `sotto check` does for `--model` and `--input`."""

from __future__ import annotations

import builtins
import os
import re
import sys

from _frameworks import in_use, tracers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any

_FLOATS = ("float16", "bfloat16", "float32", "float64")
_INTEGER_BITS = {"int8": 7, "uint8": 8, "int16": 15, "int32": 31, "int64": 63}
_DTYPES = (*_FLOATS, *_INTEGER_BITS, "bool")
_STRING_OR_TENSOR = r"""'[^']*'|"[^"]*"|(\w+)\s*\[([^\[\]]*)\](?:\s*:\s*(\d+))?"""
_STRING_OR_DOTTED_NAME = r"""'[^']*'|"[^"]*"|(?<![\w.])([^\W\d]\w*(?:\.\w+)+)"""
_IMPORT = r"(?m)^[ \t]*(?:from[ \t]+(\.*)(\w*)[\w.]*[ \t]+import\b|import[ \t]+(\w+))"
_PROJECT_FILES = ("setup.py", "pyproject.toml", ".git")


class _TensorSpec:
    def __init__(self, dtype: str, sizes: str, bound: str | None) -> None:
        if dtype not in _DTYPES:
            raise ValueError(f"there is no dtype '{dtype}'; choose among {', '.join(_DTYPES)}")
        if not re.fullmatch(r"\s*([0-9]+\s*(,\s*[0-9]+\s*)*,?\s*)?", sizes):
            raise ValueError(f"sizes are whole numbers with commas between them, not '{sizes}'")
        if bound is not None and dtype not in _INTEGER_BITS:
            raise ValueError("only an integer dtype takes a bound")
        self.dtype = dtype
        self.shape = [int(size) for size in sizes.split(",") if size.strip()]
        self.bound = 2 if bound is None else int(bound)
        if not 1 <= self.bound <= 2 ** _INTEGER_BITS.get(dtype, 1):
            raise ValueError(f"the bound {bound} does not suit {dtype}")

    def make(self) -> Any:
        if self.dtype in _FLOATS:
            return in_use().random_floats(self.shape, self.dtype)
        return in_use().random_integers(self.bound, self.shape, self.dtype)


def _parse(text: str) -> Any:
    """A SPEC is a Python literal in which tensors may stand."""
    specs: list[_TensorSpec] = []

    def stand_in(match: Any) -> Any:
        if match[1] is None:
            return match[0]
        specs.append(_TensorSpec(*match.groups()))
        return f"specs[{len(specs) - 1}]"

    expression = re.sub(_STRING_OR_TENSOR, stand_in, text.strip())
    try:
        return eval(expression, {"__builtins__": {}, "specs": specs})
    except (SyntaxError, NameError):
        raise ValueError("expected a tensor such as float32[2,3], or a Python literal") from None


def parse_inputs(texts: list[str]) -> tuple[list[Any], dict[str, Any]]:
    args, kwargs = [], {}
    for text in texts:
        keyword = re.match(r"\s*(\w+)\s*=(?!=)", text)
        try:
            if keyword is None:
                args.append(_parse(text))
            elif keyword[1] in kwargs:
                raise ValueError(f"{keyword[1]} is given twice")
            else:
                kwargs[keyword[1]] = _parse(text[keyword.end() :])
        except Exception as error:
            raise ValueError(f"bad --input '{text}': {error}") from None
    return args, kwargs


def _make(spec: Any) -> Any:
    if isinstance(spec, (list, tuple)):
        return type(spec)(map(_make, spec))
    if isinstance(spec, dict):
        return {key: _make(value) for key, value in spec.items()}
    return spec.make() if isinstance(spec, _TensorSpec) else spec


def _holds(folder: str, *names: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in names)


def _root_of_packages(folder: str, start: str) -> str:
    """The folder above the outermost `__init__.py`. Only below `start` may a package have none."""
    root = above = folder
    while "." not in os.path.basename(above) and above != "/":
        if above != folder and _holds(above, *_PROJECT_FILES):
            break  # Some projects have an `__init__.py` at the top, for when they are installed.
        if _holds(above, "__init__.py"):
            root = os.path.dirname(above)
        elif not above.startswith(start + "/"):
            break
        above = os.path.dirname(above)
    return root


def name_in_package(file: str) -> str | None:
    """Extends `sys.path` for a file, and gives the name to import it by, or None for a script."""
    start, path = os.getcwd(), os.path.realpath(file)
    folder, leaf = os.path.split(path)
    with open(path, encoding="latin-1") as source:
        imports = re.findall(_IMPORT, source.read())
    levels = max([len(dots) for dots, _, _ in imports], default=0)
    absolute = {first or only for dots, first, only in imports if not dots}

    root = _root_of_packages(folder, start)
    parts = folder[len(root) :].split("/")[1:] if root != "/" else folder.split("/")[1:]
    from_start = folder[len(start) :].split("/")[1:] if folder.startswith(start + "/") else []
    if len(parts) < levels <= len(from_start) or (not parts and absolute & {*from_start[:1]}):
        root, parts = start, from_start
    while len(parts) < levels and root != "/":
        root, part = os.path.split(root)
        parts.insert(0, part)

    others = absolute - {*parts[:1]}
    has_neighbours = any(_holds(folder, f"{name}.py", f"{name}/__init__.py") for name in others)
    name = ".".join(parts if leaf == "__init__.py" else [*parts, leaf.removesuffix(".py")])
    is_importable = parts and leaf.endswith(".py") and name.count(".") <= len(parts)
    is_member = is_importable and (levels or not has_neighbours)
    if is_member:
        sys.path[:1] = [root, folder] if has_neighbours else [root]
    sys.path += [each for each in {root: None, start: None} if each not in sys.path]
    return name if is_member else None


def _names_used(code: CodeType) -> set[str]:
    inner = [_names_used(each) for each in code.co_consts if isinstance(each, type(code))]
    return set(code.co_names).union(*inner)


def _import_prefix(dotted: str, names: dict[str, Any]) -> None:
    """Imports as much of a name such as `pkg.models.Net` as is modules."""
    name, *rest = dotted.split(".")
    if name not in names:
        names[name] = __import__(name)
    value = names[name]
    for part in rest:
        if not isinstance(value, type(sys)) or "__path__" not in vars(value):
            break
        value = getattr(__import__(value.__name__, fromlist=[part]), part)


def run_model(module: ModuleType, expression: str, inputs: Any) -> None:
    names = dict(vars(module))
    code = compile(expression.strip(), "<--model>", "eval")
    wanted = _names_used(code) - set(vars(builtins))
    for dotted in [*tracers(), *re.findall(_STRING_OR_DOTTED_NAME, expression)]:
        if dotted.partition(".")[0] in wanted:
            _import_prefix(dotted, names)
    model = eval(code, names)
    if isinstance(model, type):
        raise TypeError(f"--model gives the class {model.__name__}; call it to make an instance")
    args, kwargs = _make(inputs)
    in_use().capture_model(model)(*args, **kwargs)
