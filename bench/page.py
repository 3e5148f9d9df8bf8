"""The results as Markdown, printed as they come, and as a chart."""

from collections.abc import Iterable
from math import log2
from xml.sax.saxutils import escape


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    figure = seconds * scale
    return f"{figure:.{2 if figure < 10 else 1 if figure < 100 else 0}f} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1 if ratio < 100 else 0}f}×"


def megabytes(kib: float) -> str:
    return f"{kib * 1024 / 1e6:,.0f} MB"


class Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.speedups: dict[str, float] = {}

    def add(self, *lines: str) -> None:
        self.lines += lines
        print(*lines, sep="\n", flush=True)

    def row(self, *cells: object) -> None:
        self.add(f"| {' | '.join(map(str, cells))} |")

    def table(self, first: str, others: Iterable[str]) -> None:
        titles = list(others)
        self.add("")
        self.row(first, *titles)
        self.row("---", *["---:"] * len(titles))

    def section(self, title: str) -> None:
        self.add("", f"## {title}")

    def chart(self) -> str:
        """A bar for each workload, from a line where Sotto and the best peer would be level."""
        step, top, level, doubling = 24, 40, 250, 80
        bottom = top + step * len(self.speedups)
        width = level + doubling * log2(max(2, *self.speedups.values())) + 70
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 12}"'
            ' font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            _text(12, 22, "Sotto's speed as a multiple of the best peer's (logarithmic)"),
        ]
        for place, (name, ratio) in enumerate(self.speedups.items()):
            y, end = top + step * place, level + doubling * log2(ratio)
            parts += [
                _text(12, y + 13, name),
                f'<rect x="{min(level, end):.0f}" y="{y}" width="{abs(end - level):.0f}"'
                f' height="17" fill="{"#2a6fbb" if ratio >= 1 else "#c8553d"}"/>',
                _text(max(level, end) + 6, y + 13, times(ratio)),
            ]
        parts += [f'<path d="M{level} {top - 4}V{bottom}" stroke="#444"/>', "</svg>", ""]
        return "\n".join(parts)


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{escape(text)}</text>'
