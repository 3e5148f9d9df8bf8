"""The class of `torch.__version__`."""

from __future__ import annotations

from torch._api import Any


def _rank(version: Any) -> tuple[list[int], int] | None:
    """Its numbers, and -1 if it comes before that release or 1 if after. None for other text."""
    text = ".".join(map(str, version)) if isinstance(version, tuple) else str(version)
    text = text.removeprefix("v")
    rest = text.lstrip("0123456789.")
    parts = text[: len(text) - len(rest)].rstrip(".").split(".")
    if not all(parts):
        return None
    numbers = [int(part) for part in parts]
    return numbers + [0] * (8 - len(numbers)), 1 if rest.startswith(("+", "post")) else -bool(rest)


class TorchVersion(str):
    """A string that compares as a version, with strings and with tuples of numbers."""

    __slots__ = ()
    __hash__ = str.__hash__


def _comparison(name: str) -> Any:
    def compare(self: str, other: Any) -> bool:
        ours, theirs = _rank(self), _rank(other)
        return getattr(ours, name)(theirs) if ours and theirs else getattr(str, name)(self, other)

    return compare


for _name in "__eq__ __ge__ __gt__ __le__ __lt__".split():
    setattr(TorchVersion, _name, _comparison(_name))
