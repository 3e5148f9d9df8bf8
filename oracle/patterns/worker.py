"""Prints a line of answers for each case in a file. Both CPython and Sotto run this."""

import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any

SECONDS = 2
LONG = 300  # a text of this length is only scanned


def describe(match: Any) -> object:
    return match and (match.regs, match.groups(), match.lastindex, match.lastgroup, match.endpos)


def uses(pattern: Any, text: Any, template: Any) -> Iterator[tuple[str, object]]:
    for name in ("search", "match", "fullmatch"):
        yield name, describe(getattr(pattern, name)(text))
        if len(text) > 1:
            yield f"inner {name}", describe(getattr(pattern, name)(text, 1, len(text) - 1))
    yield "finditer", [describe(match) for match in pattern.finditer(text)]
    yield "findall", pattern.findall(text)
    yield "split", (pattern.split(text), pattern.split(text, 1))
    yield "subn", pattern.subn(lambda match: match[0] * 2, text, 2)
    if pattern.search(text):
        yield "sub", pattern.sub(template, text)


def answers(source: Any, flags: int, texts: list[Any], template: Any) -> Iterator[object]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        re.purge()
        pattern = re.compile(source, flags)
    yield [str(it.message) for it in caught if it.category is FutureWarning]
    yield pattern, pattern.flags, pattern.groups, dict(pattern.groupindex)
    for text in texts:
        if len(text) < LONG:
            yield from ((text, *use) for use in uses(pattern, text, template))
        else:
            yield text[:20], [(match.regs, match.lastindex) for match in pattern.finditer(text)]


def line(case: Any) -> str:
    found = []
    try:
        for answer in answers(*case):
            found.append(ascii(answer))
    except NotImplementedError as refusal:
        return f"refused: {refusal}"
    except (re.error, IndexError, OverflowError, ValueError) as error:
        found.append(ascii((type(error).__name__, str(error))))
    return "\t".join(found)


def line_in_time(case: Any) -> str:
    """For CPython, which has no limit of its own on a search."""
    import signal

    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        return line(case)
    except KeyboardInterrupt:
        return "refused: CPython takes too long"


if __name__ == "__main__":
    with open(sys.argv[1]) as cases:
        for written in cases:
            print((line_in_time if "--timed" in sys.argv else line)(eval(written)))
