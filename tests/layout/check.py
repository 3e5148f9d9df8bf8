"""Checks that the tree keeps the shape in docs/architecture.md. CPython runs this, on any ROOT."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each may use those before it. Any other folder of `src` is a command, and they do not use each
# other; nor does a framework use another, NumPy apart.
PARTS = "interp capture jit src/shared src/frameworks/common src/frameworks/numpy".split()
# What a lower part asks for by name, once a framework has brought about the need.
HOOKS = {"_names", "_complex", "_shared_arrays"}
FRAMEWORK = re.compile("paddle|torch|dynamo", re.IGNORECASE)
LIBRARIES = ("lib", "stdlib", "bridge")

Use = tuple[Path, int, Path]  # a file, a line of it, and the file that it needs


def part_of(file: Path) -> tuple[int, str]:
    for rank, part in enumerate(PARTS):
        if file.is_relative_to(part):
            return rank, part
    if file.is_relative_to("src/frameworks"):
        return len(PARTS), "/".join(file.parts[:3])
    return (len(PARTS) + 1, "/".join(file.parts[:2])) if len(file.parts) > 2 else (99, "src")


def matches(pattern: str, text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        yield from ((number, found) for found in re.findall(pattern, line))


def providers(texts: dict[Path, str]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for file, text in texts.items():
        found |= {name: file for _, name in matches(r'register_module\("(\w+)"', text)}
        roots = [at for at, folder in enumerate(file.parts[:-1]) if folder in LIBRARIES]
        if file.suffix == ".py" and roots:
            found[file.parts[roots[0] + 1].removesuffix(".py")] = file
    # `src/sotto.c` registers what others define.
    return {name: file for name, file in found.items() if part_of(file)[1] != "src"}


def imports(file: Path, text: str) -> Iterator[tuple[int, str]]:
    yield from matches(r'(?:__import__|call_library|import_attribute|import_module)\("(\w+)', text)
    for node in ast.walk(ast.parse(text)) if file.suffix == ".py" else ():
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name.partition(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.lineno, node.module.partition(".")[0]


def without_comments(file: Path, text: str) -> str:
    mark = "//" if file.suffix in (".c", ".h") else "#"
    return re.sub(rf'("(?:\\.|[^"\\\n])*")|{mark}.*', lambda found: found[1] or "", text)


def faults(root: Path) -> Iterator[str]:
    texts = {
        file.relative_to(root): file.read_text()
        for top in ("interp", "capture", "jit", "src")
        for file in sorted((root / top).rglob("*"))
        if file.suffix in (".c", ".h", ".py", ".pyi", ".txt") and not file.is_symlink()
    }
    modules = providers(texts)
    included: list[Use] = []
    imported: list[Use] = []
    for file, text in texts.items():
        included += [(file, at, Path(name)) for at, name in matches(r'^#include "(.*)"', text)]
        if "in_host" not in file.parts:  # There, `numpy` is the host's own.
            names = [it for it in imports(file, text) if it[1] in modules.keys() - HOOKS]
            imported += [(file, at, modules[name]) for at, name in names]
        for at, line in enumerate(without_comments(file, text).splitlines(), 1):
            if file.parts[0] != "src" and FRAMEWORK.search(line):
                yield f"{file}:{at}: this layer may not name a framework"

    for file, at, needed in included + imported:
        (rank, part), (other_rank, other) = part_of(file), part_of(needed)
        if part != other and rank <= other_rank:
            yield f"{file}:{at}: {part} may not use {other}"
    edges = {(file.parent, needed.parent): f"{file}:{at}" for file, at, needed in included}
    for (folder, other_folder), place in edges.items():
        if folder != other_folder and (other_folder, folder) in edges:
            yield f"{place}: {folder} and {other_folder} include each other"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1])))
    print(*found, sep="\n", end="\n" * bool(found))
    sys.exit(bool(found))
