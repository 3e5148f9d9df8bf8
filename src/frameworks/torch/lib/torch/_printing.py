"""`repr` of a tensor, laid out as PyTorch does."""

from __future__ import annotations

import math

import _tensor
from _composites.shaping import edges_of

from torch._api import Any, Tensor, function
from torch._settings import get_default_dtype

# With more elements than the threshold, only the edges of each axis are shown.
_DEFAULTS = {"precision": 4, "threshold": 1000, "edgeitems": 3, "linewidth": 80}
_PROFILES: dict[str, dict[str, Any]] = {
    "default": {},
    "short": {"precision": 2, "edgeitems": 2},
    "full": {"threshold": math.inf},
}
_options: dict[str, Any] = _DEFAULTS | {"sci_mode": None}


@function
def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    if profile in _PROFILES:
        _options.update(_DEFAULTS | _PROFILES[profile])
    given = zip(_DEFAULTS, (precision, threshold, edgeitems, linewidth), strict=True)
    _options.update({name: it for name, it in given if it is not None}, sci_mode=sci_mode)


class _Style:
    """One form and width for all the numbers. Zeros, infinities and NaN have no say."""

    def __init__(self, x: Tensor) -> None:
        numbers, self.form = x.flatten().tolist(), ""
        if x.dtype.is_floating_point:
            numbers = [number for number in numbers if number and math.isfinite(number)]
            sizes = [abs(number) for number in numbers] or [1.0]
            is_scientific = _options["sci_mode"]
            if is_scientific is None:
                is_scientific = (
                    max(sizes) / min(sizes) > 1000 or max(sizes) > 1e8 or min(sizes) < 1e-4
                )
            if is_scientific and numbers:
                self.form = f".{_options['precision']}e"
            else:
                are_whole = all([size.is_integer() for size in sizes])
                self.form = "#.0f" if are_whole else f".{_options['precision']}f"
        self.width = max([len(format(number, self.form)) for number in numbers], default=1)

    def text(self, number: Any) -> str:
        return format(number, self.form).rjust(self.width)


def _elements(x: Tensor, indent: int) -> str:
    edge = _options["edgeitems"]
    x, is_cut = edges_of(x, edge, _options["threshold"])
    styles = [_Style(part) for part in ((x.real, x.imag) if x.dtype.is_complex else (x,))]
    width = sum([style.width + 1 for style in styles]) + 1

    def lay_out(item: Any, axis: int) -> str:
        if isinstance(item, complex):
            imaginary = styles[1].text(item.imag).lstrip()
            return (
                styles[0].text(item.real) + ("" if imaginary[0] == "-" else "+") + imaginary + "j"
            )
        if axis == x.ndim:
            return styles[0].text(item)
        parts = [lay_out(each, axis + 1) for each in item]
        is_row = axis == x.ndim - 1
        if is_cut[axis]:
            parts.insert(edge, " ..." if is_row and edge else "...")
        if is_row:
            step = max(1, (_options["linewidth"] - indent - axis) // width)
            parts = [", ".join(parts[i : i + step]) for i in range(0, len(parts), step)]
        gap = "," + "\n" * max(1, x.ndim - 1 - axis) + " " * (indent + axis + 1)
        return "[" + gap.join(parts) + "]"

    return lay_out(x.tolist(), 0)


def _remarks(x: Tensor) -> list[str]:
    default = get_default_dtype()
    is_empty = _tensor.count(x) == 0
    usual = [default, default.to_complex(), _tensor.dtype("int64"), _tensor.dtype("bool")]
    remarks = ["device='meta'"] if x.is_meta else []
    if x.is_meta or (is_empty and x.ndim != 1):
        remarks.append(f"size={tuple(x.shape)}")
    if x.dtype not in usual[: 1 if is_empty or x.is_meta else None]:
        remarks.append(f"dtype={x.dtype}")
    if x.grad_fn is not None:
        remarks.append(f"grad_fn=<{x.grad_fn.name()}>")
    elif x.requires_grad:
        remarks.append("requires_grad=True")
    return remarks


def describe(x: Tensor) -> str:
    is_plain = type(x).__module__ in ("torch", "torch.nn.parameter")
    name = "tensor" if is_plain else type(x).__name__
    indent = len(name) + 1
    elements = "..." if x.is_meta else _elements(x.detach(), indent) if _tensor.count(x) else "[]"
    text = f"{name}({elements}"
    used = len(text) - text.rfind("\n") + 1
    for remark in _remarks(x):
        if used + len(remark) + 2 > _options["linewidth"]:
            text, used = f"{text},\n{' ' * indent}{remark}", indent + len(remark)
        else:
            text, used = f"{text}, {remark}", used + len(remark) + 2
    return text + ")"
