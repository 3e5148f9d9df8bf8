"""`torch._foreach_*`: each applies a method to every tensor of a list."""

from __future__ import annotations

import _sotto

import torch
from torch._api import Any, Tensor, function

# Each of these also has a form that works in place.
_METHODS = """abs acos add asin atan ceil clamp_max clamp_min cos cosh div erf erfc exp expm1 floor
    frac lerp lgamma log log10 log1p log2 mul neg reciprocal round rsqrt sigmoid sign sin sinh
    sqrt sub tan tanh trunc"""
_OTHER_NAMES = {"maximum": "clamp_min", "minimum": "clamp_max"}


def _item(operand: Any, place: int) -> Any:
    return operand[place] if isinstance(operand, (list, tuple)) else operand


def _publish(name: str, single: Any) -> None:
    """Each operand is a list with an item for each call, or is the same for all."""

    def each(*operands: Any, **options: Any) -> Any:
        given = [*operands, *options.values()]
        lengths = {len(it) for it in given if isinstance(it, (list, tuple))}
        if len(lengths) != 1 or 0 in lengths:
            raise RuntimeError(f"_foreach_{name} needs lists of one length, which is not 0")
        results = [
            single(
                *[_item(it, at) for it in operands], **{k: _item(options[k], at) for k in options}
            )
            for at in range(lengths.pop())
        ]
        return operands[0] if name.endswith("_") else tuple(results)

    each.__name__ = each.__qualname__ = f"_foreach_{name}"
    function(each)


def _method(name: str) -> Any:
    return lambda x, *others, **options: getattr(x, name)(*others, **options)


def _publish_scaled(name: str) -> None:
    _publish(name, lambda x, a, b, value=1: getattr(x, name)(a, b, value=_number(value)))


def _number(value: Any) -> Any:
    if isinstance(value, Tensor):
        raise _sotto.unsupported("a tensor of factors in torch._foreach_addcmul or addcdiv")
    return value


def _norm(x: Tensor, ord: float = 2, dtype: Any = None) -> Tensor:
    return torch.linalg.vector_norm(x, ord, dtype=dtype)


for _end in ("", "_"):
    for _name in [*_METHODS.split(), *_OTHER_NAMES]:
        _publish(_name + _end, _method(_OTHER_NAMES.get(_name, _name) + _end))
    _publish_scaled(f"addcmul{_end}")
    _publish_scaled(f"addcdiv{_end}")
for _name in ("clone", "copy_", "max", "mm", "pow_", "zero_"):
    _publish(_name, _method(_name))
_publish("norm", _norm)
_publish("pow", pow)
