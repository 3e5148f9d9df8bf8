"""The norm whose batch is that of all ranks together."""

from __future__ import annotations

import _tensor
from _collectives import reduced, standardised_together
from _composites import widened
from _composites.normalisation import track

from torch._api import Any, Tensor
from torch.distributed import distributed_c10d as c10d
from torch.nn.functional.norm import _check_members, _rescaled_channels
from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.modules.module import Module

_OPTIONS = "num_features eps momentum affine track_running_stats".split()
_MEMBERS = "weight bias running_mean running_var num_batches_tracked training".split()


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-05,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        options = num_features, eps, momentum, affine, track_running_stats
        super().__init__(*options, device, dtype, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2:
            raise ValueError(f"SyncBatchNorm: expected at least 2 axes, not {input.shape}")

    def forward(self, input: Tensor) -> Tensor:
        ranks = c10d.members(self.process_group) if self.training and c10d.is_initialized() else []
        if len(ranks) < 2:
            return super().forward(input)
        self._check_input_dim(input)
        op, (means, variances, momentum) = "SyncBatchNorm", self._tracking()
        _check_members(op, input, [input.shape[1]], means, variances, self.weight, self.bias)
        axes = [0, *range(2, input.ndim)]
        result, mean, variance = standardised_together(widened(input), axes, self.eps, op, ranks)
        if means is not None:
            own = _tensor.fill([], mean.dtype, _tensor.count(input) // input.shape[1])
            count = reduced(own, "sum", op, ranks)
            track(means, mean, 1 - momentum)
            track(variances, variance * (count / (count - 1)), 1 - momentum)
        return _rescaled_channels(result, self.weight, self.bias, input)

    @classmethod
    def convert_sync_batchnorm(cls, module: Module, process_group: Any = None) -> Module:
        result = module
        if isinstance(module, _BatchNorm):
            result = SyncBatchNorm(*[getattr(module, name) for name in _OPTIONS])
            result.process_group = process_group
            for name in _MEMBERS:
                setattr(result, name, getattr(module, name))
        for name, child in module.named_children():
            result.add_module(name, cls.convert_sync_batchnorm(child, process_group))
        return result
