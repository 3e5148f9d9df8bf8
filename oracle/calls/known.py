"""Where Sotto differs from Paddle on purpose."""

import re

# A pattern for the line, a pattern for how it differs, and the reason.
RULES = [
    (
        r"\.dropout\((?!.*training=False)",
        r"output 0 values",
        "random numbers follow the same distribution, but not the same sequence",
    ),
]


def reason(line: str, difference: str) -> str | None:
    for line_pattern, difference_pattern, why in RULES:
        if re.search(line_pattern, line) and re.search(difference_pattern, difference):
            return why
    return None
