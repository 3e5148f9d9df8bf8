"""The derivatives of a function at a point."""

from __future__ import annotations

import _tensor
from _training.grad_mode import enable_grad

from torch._api import Any, Tensor, refuse
from torch.autograd import grad


def _each(op: str, given: Any) -> list[Tensor]:
    tensors = list(given) if isinstance(given, tuple) else [given]
    if not all([isinstance(x, Tensor) for x in tensors]):
        raise TypeError(f"{op}: expected a tensor or a tuple of them")
    return tensors


def _like(model: Any, parts: list[Any]) -> Any:
    return tuple(parts) if isinstance(model, tuple) else parts[0]


def _final(value: Any, keeps_history: bool) -> Any:
    if isinstance(value, tuple):
        return tuple([_final(part, keeps_history) for part in value])
    return value if keeps_history else value.detach()


def _apart(op: str, given: Any, keeps_history: bool) -> list[Tensor]:
    """Tensors that need a gradient, and are distinct even if some of those given are one."""
    return [
        x[...] if keeps_history and x.requires_grad else x.detach().requires_grad_()
        for x in _each(op, given)
    ]


def _directions(op: str, v: Any, places: list[Tensor]) -> list[Tensor]:
    if v is None and (len(places) != 1 or places[0].numel() != 1):
        raise RuntimeError(f"{op}: v may be left out only for a single element")
    vs = [places[0].new_ones(places[0].shape)] if v is None else _each(op, v)
    if [x.shape for x in vs] != [x.shape for x in places]:
        raise RuntimeError(f"{op}: v does not have the shapes {[list(x.shape) for x in places]}")
    return vs


def _pulled_back(ys: Any, xs: Any, seeds: Any, creates: bool, strict: bool) -> list[Tensor]:
    """The gradient of an `x` that is unused is zero."""
    used = [place for place, y in enumerate(ys) if y.requires_grad]
    ends, starts = [ys[n] for n in used], [seeds[n] for n in used]
    found = grad(ends, xs, starts, True, creates, allow_unused=True)
    if strict and (len(used) < len(ys) or any([g is None for g in found])):
        raise RuntimeError("a result does not depend on an input, which strict=True forbids")
    return [x.new_zeros(x.shape) if g is None else g for x, g in zip(xs, found, strict=True)]


def _pushed_forward(ys: Any, xs: Any, vs: Any, creates: bool, strict: bool) -> list[Tensor]:
    """A backward pass is linear in its seeds, and its own derivative in them is the transpose."""
    seeds = [_tensor.fill(y.shape, y.dtype, 0).requires_grad_() for y in ys]
    return _pulled_back(_pulled_back(ys, xs, seeds, True, strict), seeds, vs, creates, strict)


def _slopes(op: str, y: Any, xs: list[Tensor], strict: bool) -> list[Tensor]:
    if not isinstance(y, Tensor) or y.numel() != 1:
        raise RuntimeError(f"{op}: the function must return a tensor of one element")
    return _pulled_back([y], xs, [None], True, strict)


def _product(op: str, multiply: Any, is_second_order: bool) -> Any:
    def product(
        func: Any, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False
    ) -> tuple[Any, Any]:
        with enable_grad():
            xs = _apart(op, inputs, create_graph)
            result = func(*xs)
            ys = _slopes(op, result, xs, strict) if is_second_order else _each(op, result)
            vs = _directions(op, v, ys if multiply is _pulled_back else xs)
            found = multiply(ys, xs, vs, create_graph, strict)
        return _final((result, _like(result if op == "jvp" else inputs, found)), create_graph)

    product.__name__ = product.__qualname__ = op
    return product


vjp, jvp = _product("vjp", _pulled_back, False), _product("jvp", _pushed_forward, False)
vhp, hvp = _product("vhp", _pulled_back, True), _product("hvp", _pushed_forward, True)


def jacobian(
    func: Any,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    strategy: str = "reverse-mode",
) -> Any:
    """Each element of the result takes a backward pass, whether or not it is to `vectorize`."""
    refuse("jacobian", strategy=strategy != "reverse-mode" and not vectorize)
    with enable_grad():
        xs = _apart("jacobian", inputs, create_graph)
        result, table = func(*xs), []
        for y in _each("jacobian", result):
            rows = [_pulled_back([each], xs, [None], create_graph, strict) for each in y.flatten()]
            blocks = [_tensor.concat([row[n][None] for row in rows], 0) for n in range(len(xs))]
            table.append(_like(inputs, [it.reshape(y.shape + it.shape[1:]) for it in blocks]))
    return _final(_like(result, table), create_graph)


def hessian(
    func: Any,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    def slopes(*xs: Tensor) -> Any:
        return _like(inputs, _slopes("hessian", func(*xs), list(xs), strict))

    return jacobian(slopes, inputs, create_graph, strict, vectorize, outer_jacobian_strategy)
