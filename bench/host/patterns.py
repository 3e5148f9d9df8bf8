"""Ordinary regular expressions. With `--times`, it gives the CPU time of each kind of use."""

import re
import sys
import time

NAMES = [f"backbone.layer{i % 4}.{i}.convBlock_{i % 3}.weight" for i in range(100)]
LINES = [
    f"2024-03-{i % 28 + 1:02} INFO  epoch {i}, loss=0.{i * 37} by user{i}@example.org"
    for i in range(100)
]
LOG = "\n".join(LINES * 10)
PROSE = "Größere Modelle lernen 更快, sagte José am 3. März. " * 1000
PATTERNS = [
    r"layer(\d+)\.(\d+)\.(\w+?)(?:_(\d))?\.(weight|bias)$",
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?",
    r"(?i)\b(?:error|warning|info)\b",
    r".*\.(bias|weight)",
]


def compile_and_match() -> int:
    total = 0
    for _ in range(200):
        re.purge()
        for pattern in PATTERNS:
            total += bool(re.compile(pattern).match(LINES[0]))
    return total


def match() -> int:
    total = 0
    for _ in range(300):
        for name, line in zip(NAMES, LINES, strict=True):
            for found in re.match(PATTERNS[5], name), re.match(PATTERNS[1], line):
                total += len(found.group(1)) if found else 0
    return total


def search() -> int:
    compiled = [re.compile(pattern) for pattern in PATTERNS[:5]]
    total = 0
    for text in (NAMES + LINES) * 100:
        for pattern in compiled:
            if found := pattern.search(text):
                total += found.end()
    return total


def findall() -> int:
    patterns = [r"\w+", r"\b[a-z]{4}\b", *PATTERNS[1:5]]
    return sum(len(re.findall(pattern, LOG)) for pattern in patterns * 10)


def finditer_not_ascii() -> int:
    return sum(found.start() for _ in range(30) for found in re.finditer(r"\w+", PROSE))


def sub() -> int:
    total = 0
    for _ in range(10):
        total += len(re.sub(r"\s+", " ", LOG))
        total += len(re.sub(r"\d+", lambda found: found[0][::-1], LOG))
        for name in NAMES * 20:
            total += len(re.sub(r"([a-z0-9])([A-Z])", r"\1_\2", name))
    return total


def split() -> int:
    total = 0
    for _ in range(20):
        total += len(re.split(r"[,\s]+", PROSE))
        total += sum(len(re.split(r"\s*[,=]\s*", line)) for line in LINES * 10)
    return total


for use in compile_and_match, match, search, findall, finditer_not_ascii, sub, split:
    start = time.process_time()
    checksum = use()
    spent = f"{(time.process_time() - start) * 1000:.0f} ms"
    print(use.__name__, spent if "--times" in sys.argv else checksum)
