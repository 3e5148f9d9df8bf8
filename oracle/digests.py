"""Compares digests: for each output, its shape, its mean magnitude and a few of its elements."""

from typing import Any

SHARE = 0.002  # of a number's magnitude plus its output's mean magnitude

Digest = list[dict[str, Any]]


def difference(ours: Digest, theirs: Digest) -> str | None:
    if (shapes := [row["shape"] for row in ours]) != [row["shape"] for row in theirs]:
        return f"the shapes are {shapes}"
    for number, (got, wanted) in enumerate(zip(ours, theirs, strict=True)):
        pairs = zip([got["size"], *got["picks"]], [wanted["size"], *wanted["picks"]], strict=True)
        for a, b in pairs:
            if not abs(a - b) <= SHARE * (abs(b) + wanted["size"]):
                return f"output {number} has {a:.6g}, not {b:.6g}"
    return None
