"""Checks that the tables of what Paddle, PyTorch and NumPy have are current, or writes them.

`src/frameworks/common/lib/_names/table.py` describes their format. They say nothing of Sotto, so
only another version of a framework changes them.
"""

import argparse
import ast
import contextlib
import difflib
import importlib
import importlib.metadata
import inspect
import io
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

FRAMEWORKS = Path(__file__).resolve().parent.parent / "src/frameworks"
WIDTH = 100

# Programs and build tools, which do things when they are imported.
NOT_MODULES = {"__main__", "_pyinstaller", "conftest", "distutils", "f2py", "setup", "tests"}
# Nor are these listed, which serve PyTorch's own tests and compilers.
INTERNAL = re.compile(
    r"torch\.(testing\._internal|_inductor\.\w+\.|_vendor|include|bin|.*\.examples)"
)
# These are listed without what they import from elsewhere, and their classes without members.
REMOTE = re.compile(r"torch(?!\._C\b(?!\.))(.*\._|\.(ao|distributed|fx|onnx|export)\.\w+[.:])")
UNDECLARED = {"torch.nn"}  # Packages that publish all their names, with no `__all__`.
PLAIN_TYPES = (str, bytes, int, float, tuple, list, dict, set, frozenset)

Place = tuple[str, str]  # a heading, and a name under it


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def quietly(value: object, name: str) -> object:
    """The attribute, or else None. Some objects raise other errors than AttributeError."""
    with contextlib.suppress(Exception):
        return getattr(value, name)
    return None


def is_inside(package: str, module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] == package


def module_names(folder: Path, name: str) -> Iterator[str]:
    yield name
    for path in sorted(folder.iterdir()):
        stem = path.name.partition(".")[0]
        if stem in NOT_MODULES or is_dunder(stem) or not stem.isidentifier():
            continue
        if path.is_dir() and any(path.rglob("*.py")):
            yield from module_names(path, f"{name}.{stem}")
        elif path.suffix == ".py":
            yield f"{name}.{stem}"


def hide_optional_packages(package: str) -> None:
    """So that the table is the same whatever else is installed."""

    def plain(requirement: str) -> str:
        return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")

    providers = importlib.metadata.packages_distributions()
    needed = [*map(plain, providers[package]), "setuptools", "packaging"]
    for name in needed:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            listed = importlib.metadata.requires(name) or ()
            needed += {plain(each) for each in listed if "extra" not in each} - set(needed)
    for module, names in providers.items():
        if not any(plain(name) in needed for name in names):
            sys.modules.setdefault(module, None)  # type: ignore[arg-type]


def load_modules(package: str) -> dict[str, ModuleType]:
    """Every module that can be imported, and those that native code makes."""
    hide_optional_packages(package)
    root = importlib.import_module(package)
    for name in module_names(Path(root.__path__[0]), package):
        with contextlib.suppress(Exception, SystemExit):  # it needs a device or another package
            if not INTERNAL.match(name):
                importlib.import_module(name)
    names = [name for name in sys.modules if is_inside(package, name) and not INTERNAL.match(name)]
    return {name: sys.modules[name] for name in sorted(names) if is_listable(sys.modules[name])}


def is_listable(module: object) -> bool:
    """`torch.ops` and the like make up any name that they are asked for."""
    is_endless = type(module).__module__ in ("torch._ops", "torch._classes")
    return module is not None and not (is_endless and isinstance(module, ModuleType))


def loop_variables(module: ModuleType) -> set[str]:
    """Those of its top level. After a loop on a set, they hold something else on each run."""
    try:
        body = ast.parse(inspect.getsource(module)).body
    except (OSError, TypeError):
        return set()
    targets = [node for each in body if isinstance(each, ast.For) for node in ast.walk(each.target)]
    return {node.id for node in targets if isinstance(node, ast.Name)}


def contents(module: ModuleType) -> dict[str, Any]:
    """What it holds, and what its `__getattr__` serves."""
    found = dict(vars(module))
    if any(base.__name__ == "PropModule" for base in type(module).__mro__):  # PyTorch's wrapper
        found = {**vars(found["m"]), **{name: object() for name in vars(type(module))}, **found}
    hook = found.get("__getattr__")
    names = [*dir(module), *found.get("__all__", ()), *strings_in(getattr(hook, "__code__", None))]
    for name in names:
        with contextlib.suppress(Exception):
            found.setdefault(name, getattr(module, name))
    found.update({name: object() for name in loop_variables(module) if name in found})
    return {
        name: value if value is None or is_listable(value) else object()
        for name, value in sorted(found.items())
        if name.isidentifier() and not name.startswith("__") and name != "annotations"
    }


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        yield from strings_in(value.co_consts)
    elif isinstance(value, dict):
        yield from strings_in(list(value.items()))
    elif isinstance(value, (list, tuple, set, frozenset)):
        for item in value:
            yield from strings_in(item)


# Functions.


def wrappers_of(function: Any) -> Iterator[Any]:
    while quietly(function, "__wrapped__") not in (None, function):
        yield function
        function = function.__wrapped__


def spellings_in(wrapper: Any) -> set[str]:
    """The keywords that a decorator may add: the words in its code and its settings."""
    if not isinstance(wrapper, FunctionType):
        return set()
    held: list[Any] = [wrapper.__code__]
    for cell in wrapper.__closure__ or ():
        with contextlib.suppress(ValueError):
            held.append(value := cell.cell_contents)
            if hasattr(value, "illegal_keys"):  # Paddle's way to refuse some
                return set()
            if hasattr(value, "process"):  # its decorators that are objects
                held += [*vars(value).values(), value.process.__code__]
    words = {word for word in strings_in(held) if word.isidentifier() and not is_dunder(word)}
    return words - {"args", "kwargs"}


def parameters(function: Any) -> list[str]:
    """Its keywords; then `**` if it takes any other, or `?` if it may."""
    try:
        declared = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        usage = re.match(r"\s*[\w.]+\((.*?)\)", inspect.getdoc(function) or "", re.DOTALL)
        words = re.findall(r"(?:^|,)\s*([A-Za-z_]\w*)", usage[1]) if usage else []
        return [*(word for word in dict.fromkeys(words) if not re.match(r"self$|arg\d", word)), "?"]
    named = [
        each.name
        for each in declared
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        and each.name not in ("self", "cls")
    ]
    added = set().union(*map(spellings_in, wrappers_of(function))) - set(named)
    if identity(function) != id(function):  # every native op takes this, declared or not
        added |= {"out"} - set(named)
    if any(each.kind is each.VAR_KEYWORD for each in declared):
        return [*named, "**"]
    disguises = ("__signature__", "__wrapped__")
    is_exact = isinstance(function, FunctionType) and not vars(function).keys() & disguises
    return [*named, *sorted(added), *([] if is_exact else ["?"])]


def identity(value: object) -> int:
    """Many functions of Paddle only hand their arguments to a native one, and so count as that."""
    if isinstance(value, FunctionType) and value.__code__.co_varnames == ("args", "kwargs"):
        match value.__code__.co_names:
            case ("_C_ops", name) if value.__name__.lstrip("_") == name:
                return id(getattr(sys.modules["paddle._C_ops"], name))
    return id(value)


def is_function(value: object) -> bool:
    is_routine = inspect.isroutine(value) or hasattr(type(value), "__wrapped__")
    return callable(value) and (is_routine or "__wrapped__" in getattr(value, "__dict__", ()))


# Classes.


def assigned(statements: Iterable[ast.AST]) -> set[str]:
    return {
        node.attr
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    }


def always_assigned(statements: list[ast.stmt]) -> set[str]:
    found: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.If):
            ways = [statement.body, statement.orelse]
            ways = [way for way in ways if not (way and isinstance(way[-1], ast.Raise))]
            found |= set.intersection(*map(always_assigned, ways)) if ways else set()
        elif isinstance(statement, (ast.Assign, ast.AnnAssign, ast.With)):
            found |= assigned([statement])
    return found


def instance_attributes(cls: type) -> tuple[set[str], set[str]]:
    """Those that `__init__` always sets, and those that it may."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(vars(cls)["__init__"])))
    except (KeyError, OSError, SyntaxError, TypeError):
        return set(), set()
    body = tree.body[0].body  # type: ignore[attr-defined]
    return always_assigned(body), assigned(body) - always_assigned(body)


def kind_of_value(value: object, is_member: bool) -> str:
    if value is None or isinstance(value, bool):
        return "value" if is_member else repr(value)
    if getattr(type(value), "__module__", "") in ("typing", "typing_extensions", "types"):
        return "hint"
    plain = [kind.__name__ for kind in PLAIN_TYPES if isinstance(value, kind)]
    if plain:
        return plain[0]
    is_enumerated = hasattr(type(value), "__members__") and not is_member
    return "token" if is_enumerated or type(value).__eq__ is object.__eq__ else "value"


class Table:
    def __init__(self, package: str) -> None:
        self.package = package
        self.modules = load_modules(package)
        self.sample = self.modules[package].ones([1])
        self.contents: dict[str, dict[str, Any]] = {}
        self.places: dict[int, list[Place]] = defaultdict(list)
        self.rows: dict[str, dict[str, list[str]]] = {}
        for name, module in self.modules.items():
            self.survey(name, module)
        for places in self.places.values():
            places.sort(key=self.obscurity)
        self.public = {id(each) for name in self.contents for each in self.published(name)}
        for name in self.contents:
            self.describe_module(name)

    def survey(self, name: str, module: ModuleType) -> None:
        self.contents[name] = contents(module)
        for key, value in self.contents[name].items():
            if not self.is_module(value):
                self.places[identity(value)].append((name, key))

    def is_module(self, value: object) -> bool:
        return isinstance(value, ModuleType) and value.__name__ in sys.modules

    def exports(self, module: str) -> list[str] | None:
        return vars(self.modules[module]).get("__all__")

    def published(self, module: str) -> Iterator[object]:
        """What programs are meant to call, with the ancestors of the classes among it."""
        is_open = self.is_package(module) and module.count(".") < 3 and "._" not in module
        for name, value in self.contents[module].items():
            if is_open or name in (self.exports(module) or ()):
                yield from value.__mro__ if isinstance(value, type) else [value]

    def obscurity(self, place: Place) -> tuple[object, ...]:
        module, name = place
        value = self.contents[module][name]
        return (
            name not in (self.exports(module) or ()) and module not in UNDECLARED,
            bool(REMOTE.match(module)),
            name.lstrip("_") != str(quietly(value, "__name__")).lstrip("_"),
            name.startswith("_"),
            name != str(quietly(value, "name")).lower(),
            "._" in module,
            module != quietly(value, "__module__") and not self.is_package(module),
            module.count("."),
            place,
        )

    def is_package(self, module: str) -> bool:
        return "__path__" in vars(self.modules[module])

    def is_home(self, place: Place) -> bool:
        """Whether this is one of the object's proper names, and no mere import."""
        module, name = place
        is_defined = module == quietly(self.contents[module][name], "__module__")
        return is_defined or self.is_package(module) or name in (self.exports(module) or ())

    def foreign_place(self, value: object) -> Place | None:
        module, name = quietly(value, "__module__"), quietly(value, "__name__")
        if isinstance(module, str) and isinstance(name, str):
            is_there = getattr(sys.modules.get(module), name, None) is value
            if is_there and not is_inside(self.package, module):
                return module, name
        return None

    def add(self, heading: str, start: str, *words: str) -> None:
        self.rows[heading].setdefault(start, []).extend(words)

    def describe_module(self, module: str) -> None:
        self.rows[module] = {}
        if self.is_package(module):
            self.add(module, "package")
        if (exports := self.exports(module)) is not None:
            self.add(module, "all", *sorted(set(exports) & set(self.contents[module])))
        is_brief = REMOTE.match(module) and not self.is_package(module)
        for name, value in self.contents[module].items():
            if self.is_module(value):
                is_child = self.modules.get(f"{module}.{name}") is value
                if is_brief:
                    continue
                self.add(module, "module", name if is_child else f"{name}={value.__name__}")
                continue
            # Equal numbers and strings may be one object by chance.
            is_shared = value is None or isinstance(value, (str, bytes, int, float, tuple))
            places = [(module, name)] if is_shared else self.places[identity(value)]
            home, original = self.foreign_place(value) or places[0]
            if (home, original) != (module, name):
                word = name if name == original else f"{name}={original}"
                if not is_brief or is_inside(self.package, home):
                    self.add(module, f"from {home}", word)
                continue
            self.describe(
                module, name, value, id(value) in self.public and not REMOTE.match(module)
            )
            for other_module, other in places[1:]:
                if self.is_home((other_module, other)) and (other == name or other[0] != "_"):
                    word = name if other == name else f"{name}={other}"
                    self.add(module, f"also {other_module}", word)

    def describe(self, heading: str, name: str, value: object, is_public: bool) -> None:
        """The keywords of what is not public are left out, to keep the table short."""
        is_member = ":" in heading
        if isinstance(value, type):
            self.add(heading, "class", name)
            self.describe_class(f"{heading}{'.' if is_member else ':'}{name}", value, is_public)
        elif isinstance(value, (classmethod, staticmethod)):
            self.describe(heading, name, value.__func__, is_public)
        elif is_member and hasattr(type(value), "__get__") and not callable(value):
            self.add(heading, "property", name)
        elif is_function(value):
            words = parameters(value)
            if words == ["?"] or not is_public or (name[0] == "_" and not is_dunder(name)):
                self.add(heading, "function", name)
            else:
                self.add(heading, f"def {name}", *words)
        else:
            self.add(heading, kind_of_value(value, is_member), name)

    def heading_of(self, cls: type) -> str | None:
        if issubclass(cls, BaseException) and cls.__module__ == "builtins":
            return f"builtins:{cls.__name__}"
        places = self.places.get(id(cls))
        return ":".join(places[0]) if places and not self.foreign_place(cls) else None

    def describe_class(self, heading: str, cls: type, is_public: bool) -> None:
        """Takes in the members of those ancestors that have no heading of their own."""
        self.rows[heading] = {}
        listed = [base for base in cls.__mro__[1:] if self.heading_of(base)]
        if listed:
            self.add(heading, "bases", *[self.heading_of(base) or "" for base in listed])
        with contextlib.suppress(TypeError):  # a TypedDict refuses the question
            if isinstance(self.sample, cls) and cls not in type(self.sample).__mro__:
                self.add(heading, "admits", self.heading_of(type(self.sample)) or "")
        if REMOTE.match(heading) or type(cls).__name__ == "tensortype":
            return
        owners = [base for base in cls.__mro__[:-1] if not any(base in b.__mro__ for b in listed)]
        members = {name: value for base in owners[::-1] for name, value in vars(base).items()}
        for name, value in sorted(members.items()):
            is_special = is_dunder(name) and name not in ("__call__", "__init__", "__new__")
            if is_special or not name.isidentifier() or name.startswith("_abc_"):
                continue
            if isinstance(value, type) and not value.__qualname__.startswith(f"{cls.__name__}."):
                self.add(heading, "value", name)
            else:
                self.describe(heading, name, value, is_public)
        for base in owners:
            for start, names in zip(("attribute", "maybe"), instance_attributes(base), strict=True):
                new = [name for name in sorted(names) if name not in members and name[:2] != "__"]
                members.update(dict.fromkeys(new))
                if new:
                    self.add(heading, start, *new)

    def text(self) -> str:
        lines = []
        for heading in sorted(self.rows):
            lines.append(heading)
            for start, words in sorted(self.rows[heading].items()):
                room = max(WIDTH - len(start) - 2, 1)
                parts = textwrap.wrap(" ".join(words), room, break_long_words=False)
                lines += [f" {start} {part}".rstrip() for part in parts or [""]]
        return "\n".join(lines) + "\n"


def table_of(package: str) -> str:
    """Asks a new process, since loading every module changes a framework."""
    settings = {**os.environ, "PYTHONHASHSEED": "0"}  # for the order of sets of names
    command = [sys.executable, os.path.abspath(__file__), package]
    with tempfile.TemporaryDirectory() as folder:  # one of Paddle's modules opens a log
        done = subprocess.run(command, capture_output=True, text=True, env=settings, cwd=folder)
    if done.returncode:
        sys.exit(f"{done.stderr}names: cannot list {package}")
    return done.stdout


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle names", description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the committed tables")
    parser.add_argument("packages", nargs="*")
    options = parser.parse_args(arguments)
    stale = 0
    for package in options.packages or ("numpy", "paddle", "torch"):
        path, text = FRAMEWORKS / f"{package}/lib/{package}/names.txt", table_of(package)
        if options.write:
            path.write_text(text)
        changes = [*difflib.unified_diff(path.read_text().split("\n"), text.split("\n"), n=0)]
        print(*changes[2:40], f"{path.name} is {'stale' if changes else 'current'}", sep="\n")
        stale += bool(changes)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.path.pop(0)  # this folder has modules whose names a framework might look for
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(io.StringIO()):
        table = Table(sys.argv[1]).text()
    print(table, end="", flush=True)
    os._exit(0)  # Some of what was loaded crashes when it is finalised.
