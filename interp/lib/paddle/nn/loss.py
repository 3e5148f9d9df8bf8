"""Loss functions as layers."""

from __future__ import annotations

from paddle._api import Any, Callable, Tensor
from paddle.nn import functional
from paddle.nn.layer import Layer


class _Loss(Layer):
    """Its arguments are those that `compute` takes after the input and the label."""

    compute: Callable[..., Tensor]

    def __init__(self, *options: Any, **named_options: Any) -> None:
        super().__init__()
        self._options, self._named_options = options, named_options

    def forward(self, input: Tensor, label: Tensor) -> Tensor:
        return type(self).compute(input, label, *self._options, **self._named_options)


class CrossEntropyLoss(_Loss):
    compute = staticmethod(functional.cross_entropy)


class L1Loss(_Loss):
    compute = staticmethod(functional.l1_loss)


class MSELoss(_Loss):
    compute = staticmethod(functional.mse_loss)
