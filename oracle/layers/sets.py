"""Reads the sets of cases. It runs under CPython and under Sotto.

    [FOLDER MODULE]             what follows is in MODULE, which is imported from $REFS/FOLDER
    Block(8) <- real(n, 8)      a target, and the arguments of its call at the size n
    eval Block(8) <- ...        the same in evaluation mode

An indented line continues the one before. The expressions see the module's globals, and the
functions of inputs.py. A case goes by the last parts of FOLDER and MODULE, and its target's name.
"""

import os
from dataclasses import dataclass

HERE = os.path.dirname(os.path.abspath(__file__))


@dataclass
class Case:
    folder: str
    module: str
    evaluates: bool
    target: str
    arguments: str

    @property
    def name(self) -> str:
        parts = self.folder.rpartition("/")[2], self.module.rpartition(".")[2]
        return ".".join([*parts, self.target.partition("(")[0]])


def set_names() -> list[str]:
    return sorted(file[:-4] for file in os.listdir(HERE) if file[:3] + file[-4:] == "set.txt")


def parse(text: str) -> list[Case]:
    cases, folder, module = [], "", ""
    for line in text.replace("\n    ", " ").splitlines():
        if line.startswith("["):
            folder, module = line.strip("[]").split()
        elif line and not line.startswith("#"):
            target, arguments = line.removeprefix("eval ").split(" <- ")
            cases.append(Case(folder, module, line.startswith("eval "), target, arguments))
    return cases


def read(set_name: str) -> list[Case]:
    with open(os.path.join(HERE, f"{set_name}.txt")) as file:
        return parse(file.read())


def find(name: str) -> Case:
    for set_name in set_names():
        for case in read(set_name):
            if case.name == name:
                return case
    raise SystemExit(f"there is no case {name}")
