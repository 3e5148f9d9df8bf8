"""Activations."""

from __future__ import annotations

from torch._api import Any, DType, Tensor
from torch.nn import functional as F
from torch.nn import init
from torch.nn.modules.module import Module
from torch.nn.modules.options import FunctionModule, new_parameter


# fmt: off
class CELU(FunctionModule, of=F.celu, keeps="alpha inplace?"): ...
class ELU(FunctionModule, of=F.elu, keeps="alpha inplace?"): ...
class GLU(FunctionModule, of=F.glu, keeps="dim"): ...
class Hardsigmoid(FunctionModule, of=F.hardsigmoid, keeps="inplace", shows=""): ...
class Hardswish(FunctionModule, of=F.hardswish, keeps="inplace", shows=""): ...
class Hardtanh(FunctionModule, of=F.hardtanh, keeps="min_val max_val inplace?"): ...
class LeakyReLU(FunctionModule, of=F.leaky_relu, keeps="negative_slope inplace?"): ...
class LogSigmoid(FunctionModule, of=F.logsigmoid): ...
class LogSoftmax(FunctionModule, of=F.log_softmax, keeps="dim"): ...
class Mish(FunctionModule, of=F.mish, keeps="inplace?"): ...
class SELU(FunctionModule, of=F.selu, keeps="inplace?"): ...
class SiLU(FunctionModule, of=F.silu, keeps="inplace?"): ...
class Sigmoid(FunctionModule, of=F.sigmoid): ...
class Softmax(FunctionModule, of=F.softmax, keeps="dim"): ...
class Softmin(FunctionModule, of=F.softmin, keeps="dim"): ...
class Softplus(FunctionModule, of=F.softplus, keeps="beta threshold"): ...
class Softsign(FunctionModule, of=F.softsign): ...
class Tanh(FunctionModule, of=F.tanh): ...
class Tanhshrink(FunctionModule, of=F.tanhshrink): ...
class Threshold(FunctionModule, of=F.threshold, keeps="threshold value inplace?"): ...
class GELU(FunctionModule, of=F.gelu, keeps="approximate", shows="approximate!"): ...
class Hardshrink(FunctionModule, of=F.hardshrink, keeps="lambd", shows="=lambd"): ...
class Softshrink(FunctionModule, of=F.softshrink, keeps="lambd", shows="=lambd"): ...
# fmt: on


class ReLU(FunctionModule, of=F.relu, keeps="inplace?"):
    def forward(self, input: Tensor) -> Tensor:
        return F.relu(input, self.inplace)


class ReLU6(Hardtanh, shows="inplace?"):
    def __init__(self, inplace: bool = False) -> None:
        super().__init__(0.0, 6.0, inplace)


class RReLU(FunctionModule, of=F.rrelu, keeps="lower upper inplace?"):
    def forward(self, input: Tensor) -> Tensor:
        return self._apply_to(input, training=self.training)


class Softmax2d(Module):
    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in (3, 4):
            raise ValueError(f"Softmax2d: expected 3 or 4 axes, not {list(input.shape)}")
        return F.softmax(input, -3)


class PReLU(Module):
    def __init__(
        self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: DType = None
    ) -> None:
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        self.weight = new_parameter([num_parameters], device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.constant_(self.weight, self.init)

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)

    def extra_repr(self) -> str:
        return f"num_parameters={self.num_parameters}"
