"""Compares Sotto with the programs that it imitates. `./dev oracle` runs this under CPython.

    run.py                    every comparison that has the outside files that it needs
    run.py COMMAND [ARG...]   one of them; see run.py COMMAND --help

A command is a module or package in this folder that has `main(arguments: list[str]) -> int`.
"""

import importlib
import os
import sys

# Each command, and whether it has something to do when given no arguments.
COMMANDS = {
    "attributes": True,
    "calls": True,
    "checkpoints": True,
    "confirm": True,
    "dynamo": True,
    "examples": True,
    "expressions": True,
    "fixes": True,
    "graphnet": "REFS" in os.environ,
    "language": True,
    "layers": False,
    "misuse": True,
    "models": True,
    "names": True,
    "nanogpt": "REFS" in os.environ,
    "parity": "REFS" in os.environ,
    "patterns": True,
    "reach": "REFS" in os.environ,
    "signatures": True,
    "sizes": "REFS" in os.environ,
    "trainers": "REFS" in os.environ,
    "verdicts": True,
    "views": True,
    "vision": False,
    "zoo": True,
}


def run(command: str, arguments: list[str]) -> int:
    return importlib.import_module(command).main(arguments)


def main(arguments: list[str]) -> int:
    if not arguments:
        return max(run(command, []) for command, is_default in COMMANDS.items() if is_default)
    if arguments[0] in COMMANDS:
        return run(arguments[0], arguments[1:])
    print(f"{__doc__}\nThe commands are: {', '.join(COMMANDS)}")
    return 0 if arguments[0] in ("-h", "--help") else 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
