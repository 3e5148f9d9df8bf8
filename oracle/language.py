"""Runs Python files under CPython and under Sotto, and compares their output and exit codes.

With no files, it runs the project's own tests of the language and library, which must pass under
both.
"""

import argparse
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOTTO = str(ROOT / "build/sotto")
OWN_FOLDERS = ("compile", "lib", "modules", "object", "vm")
SECONDS_PER_FILE = 120


def outcome(command: list[str], file: Path) -> tuple[bool, bytes] | None:
    """Whether the program succeeded and what it printed, or None if it ran out of time."""
    try:
        done = subprocess.run(
            [*command, file.name], cwd=file.parent, capture_output=True, timeout=SECONDS_PER_FILE
        )
    except subprocess.TimeoutExpired:
        return None
    return done.returncode == 0, done.stdout


def agrees(file: Path) -> bool:
    if "import pytest" in file.read_text(errors="replace").splitlines():
        commands = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"], [SOTTO, "test"]
        return all((outcome(command, file) or [False])[0] for command in commands)
    expected = outcome([sys.executable], file)
    return expected is not None and expected == outcome([SOTTO, "run"], file)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle language", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    files: list[Path] = parser.parse_args(arguments).files or [
        file for name in OWN_FOLDERS for file in sorted((ROOT / "tests" / name).glob("test_*.py"))
    ]
    for file in files:
        if not file.is_file():
            parser.error(f"there is no file {file}")
    different = [file for file in files if not agrees(file.resolve())]
    for file in different:
        print(f"differs: {file}")
    print(f"{len(files) - len(different)} of {len(files)} files behave as under CPython")
    return 1 if different else 0
