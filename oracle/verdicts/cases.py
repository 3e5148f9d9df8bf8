"""Cases: small functions to capture. This runs under CPython, under Paddle and under Sotto.

In a file, each case starts with `- `, and its other lines are indented by two spaces. It is either
a module that defines the function or layer `f`, or just the body of such a function. Its parameters
are named after operands in fixtures.py, unless a line such as `takes = "x mask"` says what to pass.
A module may instead define `main()`, which makes its own calls of what it passes to `capture`.
"""

from typing import Any

PUNCTUATION = {ord(mark): " " for mark in '()[]{}<>=+-*/%@&|^~!,:;."'}


def read(path: str) -> list[str]:
    found: list[str] = []
    with open(path) as file:
        for number, line in enumerate(file.read().splitlines(), 1):
            if line.startswith("- "):
                found.append(line[2:])
            elif line.startswith("  ") and found:
                found[-1] += "\n" + line[2:]
            elif line.strip() and not line.startswith("#"):
                raise ValueError(f"{path}:{number}: a case starts with '- '")
    return found


def words_in(text: str) -> list[str]:
    return text.translate(PUNCTUATION).split()


def as_module(case: str, operands: dict[str, str]) -> str:
    lines = case.splitlines()
    if any(line.startswith(("takes = ", "def main():")) for line in lines):
        return case
    header = next((line for line in lines if line.startswith("def f(")), "")
    used = {word: 0 for word in words_in(header or case) if word in operands}
    if not header:
        case = "\n    ".join([f"def f({', '.join(used)}):", *lines])
    return f"{case}\ntakes = '{' '.join(used)}'"


def run(case: str, captures: bool) -> Any:
    """Returns the case's globals, for whoever must keep its code alive."""
    import fixtures
    import paddle
    from paddle.jit.sot import symbolic_translate

    operands = fixtures.OPERANDS | fixtures.CHANGING
    shared = vars(fixtures)
    # Paddle looks at every global of a function, which takes time.
    names = {word: shared[word] for word in words_in(case) if word in shared}
    names |= {"__name__": "__main__", "capture": fixtures.to_static if captures else fixtures.same}
    exec(compile(as_module(case, operands), "<case>", "exec"), names)
    if "main" in names:
        names["main"]()
        return names
    function = names["f"]
    wanted = names["takes"].split()
    if captures and isinstance(function, paddle.nn.Layer):
        function = fixtures.to_static(function)
    elif captures:
        function = symbolic_translate(function)
    steady = {name: eval(operands[name], shared) for name in wanted if name in fixtures.OPERANDS}
    for call in range(1 if len(steady) == len(set(wanted)) else fixtures.CALLS_TO_CHANGE):
        scope = {"call": call}
        function(*[steady[n] if n in steady else eval(operands[n], shared, scope) for n in wanted])
    return names
