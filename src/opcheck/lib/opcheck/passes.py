"""One run of a call, forward and then backward. Eager, captured and reference runs all go here."""

from __future__ import annotations

import paddle

from opcheck.calls import Call, substitute
from opcheck.inputs import repeated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Function = Callable[..., Any]

# These leave their elements unspecified.
UNSPECIFIED = ["empty", "empty_like", "new_empty"]

# The ops that Paddle's mixed precision computes in float32, for their range or their long sums.
KEPT_WIDE = """acos asin atanh binary_cross_entropy_with_logits cosh cross_entropy cumprod cumsum
    dist embedding erfinv exp expm1 group_norm interpolate layer_norm log log10 log2 log_loss
    log_softmax mean nll_loss norm pow __pow__ __rpow__ prod reciprocal rsqrt scatter sinh
    smooth_l1_loss softmax softplus square sum tan tanhshrink""".split()


def is_float(x: Any) -> bool:
    return isinstance(x, paddle.Tensor) and x.dtype.is_floating_point


def floats_in(nest: Any) -> list[Any]:
    found: list[Any] = []
    substitute(nest, found.append)
    return [x for x in found if is_float(x)]


def narrowed(call: Call, tensors: list[Any], dtype: str) -> list[Any]:
    """What reaches the op under mixed precision at level O2, from a layer that computes in `dtype`.

    The float32 inputs stand for master weights. A batch norm keeps its parameters as they are.
    """
    given = list(tensors)
    for place, x in enumerate(tensors[: 1 if call.name == "batch_norm" else None]):
        if x.dtype is paddle.float32 and call.inputs[place].is_data:
            x = x.astype(dtype)
        is_widened = call.name in KEPT_WIDE and is_float(x) and x.dtype.itemsize == 2
        given[place] = x.astype("float32") if is_widened else x
    return given


def adapted(call: Call, function: Function, amp: str | None) -> Function:
    """Makes a function return all that there is to compare, and cast for mixed precision."""

    def run(*tensors: Any) -> Any:
        given = narrowed(call, list(tensors), amp) if amp else tensors
        output = function(*given)
        if call.name in UNSPECIFIED:
            return output.shape, output.dtype
        return output if call.written is None else (output, given[call.written])

    return run


def weights(outputs: list[Any]) -> list[Any]:
    """A gradient for each output. The elements differ, and are exact in every dtype."""
    steps = paddle.arange(13) * 5
    return [
        repeated((((steps + number) % 13).astype("float32") - 3.5) / 8, y.shape, y.dtype)
        for number, y in enumerate(outputs)
    ]


def _roots(nest: Any) -> list[Any]:
    return [y for y in floats_in(nest) if not y.stop_gradient]


def _gradients(roots: list[Any], leaves: list[Any], seeds: list[Any], keeps: bool) -> list[Any]:
    if not roots or not leaves:
        return [None] * len(leaves)
    return paddle.grad(roots, leaves, seeds, create_graph=keeps, allow_unused=True)


class Run:
    """`results` grows as the passes go, and has what was computed before any error.

    At order 2 the forward pass includes the first gradients, so they too are captured. The second
    gradients are by the inputs and then by the weights of the outputs.
    """

    def __init__(self, call: Call, function: Function, tensors: list[Any], order: int) -> None:
        self.function, self.order, self.tensors = function, order, tensors
        self.written = call.written
        self.leaves = floats_in(tensors)
        for leaf in self.leaves:
            leaf.stop_gradient = False
        self.results: dict[str, Any] = {"inputs": tensors}

    def _arguments(self) -> list[Any]:
        # A leaf cannot be written to.
        return [x.clone() if place == self.written else x for place, x in enumerate(self.tensors)]

    def _differentiate(self) -> tuple[Any, list[Any], list[Any]]:
        output = self.function(*self._arguments())
        roots = _roots(output)
        seeds = weights(roots)
        for seed in seeds:
            seed.stop_gradient = False
        return output, _gradients(roots, self.leaves, seeds, True), seeds

    def forward(self, wrap: Callable[[Function], Function]) -> None:
        paddle.seed(1)
        if self.order == 1:
            self.results["output"] = wrap(self.function)(*self._arguments())
        else:
            output, gradients, seeds = wrap(self._differentiate)()
            self.results.update(output=output, gradients=gradients)
            self.leaves = self.leaves + seeds

    def backward(self) -> bool:
        """Returns whether there was a gradient with any element."""
        roots = _roots(self.results["output" if self.order == 1 else "gradients"])
        found = _gradients(roots, self.leaves, weights(roots), False)
        self.results["gradients" if self.order == 1 else "second_gradients"] = found
        return any(gradient is not None and gradient.size for gradient in found)
