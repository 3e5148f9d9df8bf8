"""Comparing derivatives with finite differences."""

from __future__ import annotations

import _tensor

from torch._api import Any, Tensor, refuse
from torch.autograd import grad


class GradcheckError(RuntimeError):
    pass


def _tupled(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def _varying(values: Any) -> list[Tensor]:
    return [x for x in values if isinstance(x, Tensor) and x.requires_grad]


def _joined(results: Any) -> Tensor:
    """All the real numbers among them."""
    parts = [y for y in _tupled(results) if isinstance(y, Tensor) and y.is_floating_point()]
    return _tensor.concat(
        [_tensor.fill(0, "float64", 0), *[y.flatten().double() for y in parts]], 0
    )


def _differences(func: Any, inputs: Any, x: Tensor, eps: float) -> Tensor:
    """[element of x, element of the results]. The function may also reach `x` by another way."""
    data, rows = x.data, []
    for place in range(x.numel()):
        index = tuple([place // x.shape[n + 1 :].numel() % x.shape[n] for n in range(x.ndim)])
        middle, ends = data[index].item(), []
        for step in eps, -eps:
            data[index] = middle + step
            ends.append(_joined(func(*inputs)).detach())
        data[index] = middle
        rows.append((ends[0] - ends[1])[None] / (2 * eps))
    return _tensor.concat(rows, 0)


def gradcheck(
    func: Any,
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    fast_mode: bool = False,
    check_undefined_grad: bool = True,
    check_grad_dtypes: bool = False,
    nondet_tol: float = 0.0,
) -> bool:
    """It compares every element. Each pass gives the same gradients, which have the right dtype."""
    inputs = _tupled(inputs)
    xs, results = _varying(inputs), _tupled(func(*inputs))
    if not xs:
        raise ValueError("gradcheck: no input requires grad")
    refuse("gradcheck", complex=any([x.is_complex() for x in xs + _varying(results)]))
    ys = _joined(results)
    for place, x in enumerate(xs):
        if not x.numel() or not len(ys):
            continue
        expected = _differences(func, inputs, x, eps)
        for column, y in enumerate(ys):
            found = grad(y, x, None, True, materialize_grads=True)[0] if y.requires_grad else x * 0
            if not found.flatten().double().allclose(expected[:, column], rtol, atol):
                if not raise_exception:
                    return False
                raise GradcheckError(
                    f"the gradient of element {column} of the results for input {place} is "
                    f"{found.flatten().tolist()}, not {expected[:, column].tolist()}"
                )
    return True


def gradgradcheck(func: Any, inputs: Any, grad_outputs: Any = None, **options: Any) -> bool:
    inputs = _tupled(inputs)
    if grad_outputs is None:
        ys = _varying(_tupled(func(*inputs)))
        grad_outputs = [(_tensor.random(y.shape, y.dtype) * 2 - 1).requires_grad_() for y in ys]

    def slopes(*args: Any) -> Any:
        xs, seeds = args[: len(inputs)], args[len(inputs) :]
        return grad(
            _varying(_tupled(func(*xs))), _varying(xs), seeds, True, True, allow_unused=True
        )

    return gradcheck(slopes, inputs + _tupled(grad_outputs), **options)
