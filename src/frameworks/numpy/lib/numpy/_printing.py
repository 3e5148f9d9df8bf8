"""Arrays and scalars as text, laid out as NumPy does."""

from __future__ import annotations

import math

import _tensor

from numpy._api import Any, Array, Callable, function
from numpy._array import along, array_method, generic
from numpy._dtypes import BOOL, COMPLEX128, FLOAT64, INT64, dtype, finfo
from numpy._manipulation import concatenate

_options = {"precision": 8, "threshold": 1000, "edgeitems": 3, "linewidth": 75, "suppress": False}


@function
def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    suppress: bool | None = None,
) -> None:
    given = zip(_options, (precision, threshold, edgeitems, linewidth, suppress), strict=True)
    _options.update({name: value for name, value in given if value is not None})


def _shortest(value: float, kind: dtype) -> float:
    """The double with the fewest digits that rounds to `value` in `kind`."""
    if kind is not FLOAT64 and math.isfinite(value):
        for digits in range(9):
            candidate = float(f"{value:.{digits}e}")
            if _tensor.fill((), kind._element, candidate).item() == value:
                return candidate
    return value


def _digits(value: float, kind: dtype, style: str, most: int) -> tuple[str, str, str]:
    """The whole part, the fraction and the exponent, in as few places as identify the value."""
    short = _shortest(value, kind)
    places = next((n for n in range(most) if float(f"{short:.{n}{style}}") == short), None)
    text = f"{value:.{most}{style}}" if places is None else f"{short:.{places}{style}}"
    mantissa, _, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    return whole, fraction.rstrip("0"), exponent


def _float_formatter(values: list[float], kind: dtype) -> Callable[[float], str]:
    finite = [value for value in values if math.isfinite(value)]
    sizes = [abs(value) for value in finite if value] or [1.0]
    is_tiny = _shortest(min(sizes), kind) < 1e-4 or max(sizes) / min(sizes) > 1000
    is_huge = max(sizes) >= 10 ** min(finfo(kind).precision, 8)
    style = "e" if is_huge or (is_tiny and not _options["suppress"]) else "f"
    parts = [_digits(value, kind, style, _options["precision"]) for value in finite]
    left, right, power = [max([len(part[i]) for part in parts], default=0) for i in range(3)]
    tail = 1 + right + (power + 1 if style == "e" else 0)
    left = max([left] + [len(str(value)) - tail for value in values if not math.isfinite(value)])

    def format_one(value: float) -> str:
        if not math.isfinite(value):
            return str(value).rjust(left + tail)
        if style == "f":
            whole, fraction, _ = _digits(value, kind, style, _options["precision"])
            return f"{whole:>{left}}.{fraction:<{right}}"
        mantissa, _, exponent = f"{value:#.{right}e}".partition("e")
        return f"{mantissa}e{int(exponent):+0{power}}".rjust(left + tail)

    return format_one


def _complex_formatter(values: list[complex], kind: dtype) -> Callable[[complex], str]:
    real = _float_formatter([value.real for value in values], kind)
    imag = _float_formatter([-abs(value.imag) for value in values], kind)

    def format_one(value: complex) -> str:
        text = imag(-abs(value.imag))
        if math.copysign(1, value.imag) > 0:
            text = text.replace("-", "+", 1)
        return real(value.real) + f"{text.rstrip()}j".ljust(len(text) + 1)

    return format_one


def _formatter(a: Array) -> Callable[[Any], str]:
    values = a.ravel().tolist()
    if a.dtype.kind == "f":
        return _float_formatter(values, a.dtype)
    if a.dtype.kind == "c":
        return _complex_formatter(values, finfo(a.dtype).dtype)
    width = 5 if a.dtype is BOOL and a.ndim else max([len(str(value)) for value in values])
    return lambda value: str(value).rjust(width)


def _corners(a: Array) -> tuple[Array, list[bool]]:
    """The elements that are shown, and for each axis whether its middle is left out."""
    edge = _options["edgeitems"]
    is_cut = [a.size > _options["threshold"] and size > 2 * edge for size in a.shape]
    for axis, size in enumerate(a.shape):
        if is_cut[axis]:
            ends = slice(edge), slice(size - edge, None)
            a = concatenate([a[along(axis, end)] for end in ends], axis)
    return a, is_cut


def _wrapped(words: list[str], separator: str, indent: int, width: int) -> str:
    lines = [""]
    for word in words:
        if lines[-1] and indent + len(lines[-1]) + len(word) > width:
            lines[-1] = lines[-1].rstrip()
            lines.append("")
        lines[-1] += word + separator
    return ("\n" + " " * indent).join(lines).removesuffix(separator)


@function
def array2string(a: Array, *, separator: str = " ", prefix: str = "", suffix: str = "") -> str:
    if a.size == 0:
        return "[]"
    shown, is_cut = _corners(a)
    format_one = _formatter(shown)

    def describe(items: Any, axis: int) -> str:
        if axis == a.ndim:
            return format_one(items)
        words, indent = [describe(item, axis + 1) for item in items], len(prefix) + axis + 1
        if is_cut[axis]:
            words.insert(_options["edgeitems"], "...")
        if axis == a.ndim - 1:
            width = _options["linewidth"] - len(suffix) - a.ndim
            return f"[{_wrapped(words, separator, indent, width)}]"
        gap = separator.rstrip() + "\n" * (a.ndim - axis - 1) + " " * indent
        return f"[{gap.join(words)}]"

    return describe(shown.tolist(), 0)


def _scalar_text(a: Array) -> str:
    value = a.item()
    if a.dtype.kind == "c":
        return str(complex(*[_shortest(x, finfo(a.dtype).dtype) for x in (value.real, value.imag)]))
    if a.dtype.kind != "f" or a.dtype is FLOAT64 or not math.isfinite(value):
        return str(value)
    if value == 0 or 1e-4 <= abs(value) < 10 ** finfo(a.dtype).precision:
        return str(_shortest(value, a.dtype))
    whole, fraction, exponent = _digits(value, a.dtype, "e", 9)
    return f"{whole}.{fraction}".rstrip(".") + f"e{exponent}"


@array_method
def __str__(self: Array) -> str:
    return array2string(self) if self.ndim else _scalar_text(self)


@array_method
def __repr__(self: Array) -> str:
    if isinstance(self, generic):
        return f"np.{self}_" if self.dtype is BOOL else f"np.{self.dtype}({str(self).strip('()')})"
    text = "array(" + array2string(self, separator=", ", prefix="array(", suffix=")")
    notes = []
    if self.size > _options["threshold"] or (self.size == 0 and self.ndim > 1):
        notes.append(f"shape={self.shape}")
    if self.size == 0 or self.dtype not in (BOOL, INT64, FLOAT64, COMPLEX128):
        notes.append(f"dtype={self.dtype}")
    if not notes:
        return text + ")"
    ending = ", ".join(notes) + ")"
    fits = len(text.rpartition("\n")[2]) + 2 + len(ending) <= _options["linewidth"]
    return f"{text}, {ending}" if fits else f"{text},\n      {ending}"
