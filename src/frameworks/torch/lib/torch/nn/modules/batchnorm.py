"""The norms that can track the statistics of each channel."""

from __future__ import annotations

import _tensor
from _composites import float64, int64

from torch._api import Any, DType, Tensor
from torch._settings import placed
from torch.nn import functional as F
from torch.nn.modules.module import Module
from torch.nn.modules.normalization import add_scale_and_shift, reset_scale_and_shift
from torch.nn.modules.options import shown


class _NormBase(Module):
    _version = 2
    _ranks: tuple[int, ...]  # that an input may have

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        add_scale_and_shift(self, [num_features], affine, bias, device, dtype)
        for name in ("running_mean", "running_var", "num_batches_tracked"):
            form = ([], int64) if name == "num_batches_tracked" else ([num_features], dtype)
            value = int(name == "running_var")
            start = placed(_tensor.fill(*form, value), device)
            self.register_buffer(name, start if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_scale_and_shift(self)

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim not in type(self)._ranks:
            ranks = " or ".join(map(str, type(self)._ranks))
            raise ValueError(f"{type(self).__name__}: expected {ranks} axes, not {input.shape}")

    def extra_repr(self) -> str:
        text = shown(self, "=num_features eps momentum affine")
        return f"{text}, bias={self.bias is not None}, {shown(self, 'track_running_stats')}"

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: Any,
        *others: Any,
        **named: Any,
    ) -> None:
        """A state of the first version has no count."""
        if self.track_running_stats and (local_metadata.get("version") or 1) < 2:
            state_dict.setdefault(prefix + "num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *others, **named)


class _BatchNorm(_NormBase):
    def _tracking(self) -> tuple[Any, Any, Any]:
        """Counts a batch. Gives the running statistics that take part, and the batch's weight."""
        if self.training and not self.track_running_stats:
            return None, None, 0.0
        momentum, count = self.momentum, self.num_batches_tracked if self.training else None
        if count is not None:
            _tensor.write(count, count + 1)
            momentum = 1 / _tensor.cast(count, float64) if momentum is None else momentum
        return self.running_mean, self.running_var, 0.0 if momentum is None else momentum

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        means, variances, momentum = self._tracking()
        measures = self.training or (means is None and variances is None)
        return F.batch_norm(
            input, means, variances, self.weight, self.bias, measures, momentum, self.eps
        )


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, *args, **options)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        x = input if input.ndim == type(self)._ranks[1] else input[None]
        if self.affine and x.shape[1] != self.num_features:
            raise ValueError(
                f"shape {list(input.shape)} does not have {self.num_features} channels"
            )
        members = self.running_mean, self.running_var, self.weight, self.bias
        measures = self.training or not self.track_running_stats
        result = F.instance_norm(x, *members, measures, self.momentum or 0.0, self.eps)
        return result if x is input else result[0]


class BatchNorm1d(_BatchNorm):
    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    _ranks = (5,)


class InstanceNorm1d(_InstanceNorm):
    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    _ranks = (4, 5)
