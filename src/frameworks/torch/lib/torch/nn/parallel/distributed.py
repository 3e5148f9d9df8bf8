"""The wrapper that keeps a module alike on all ranks."""

from __future__ import annotations

from contextlib import contextmanager

import _tensor
from _collectives import gathered
from _training import gradients, replicas
from _training.grad_mode import is_grad_enabled

from torch._api import Any, Iterator, Tensor
from torch.distributed.distributed_c10d import group, members
from torch.nn import Module


class _Replica(replicas.Replica):
    unused: tuple[str, ...] = ()  # by the last pass

    def average(self, fed: list[bool]) -> None:
        super().average(fed)
        if not self.may_differ and not all(fed):
            self.unused = tuple([name for at, name in enumerate(self.names) if not fed[at]])


class DistributedDataParallel(Module):
    """The options that concern buckets change only when PyTorch communicates."""

    def __init__(
        self,
        module: Module,
        device_ids: Any = None,
        output_device: Any = None,
        dim: int = 0,
        broadcast_buffers: bool | None = None,
        init_sync: bool = True,
        process_group: Any = None,
        bucket_cap_mb: Any = None,
        find_unused_parameters: bool = False,
        check_reduction: bool = False,
        gradient_as_bucket_view: bool = False,
        static_graph: bool = False,
        *,
        forward_sync_buffers: bool | None = None,
    ) -> None:
        super().__init__()
        ranks = members(process_group)
        if device_ids or output_device:
            raise ValueError("device_ids and output_device are for a module that is on a GPU")
        self.module, self.process_group = module, process_group or group.WORLD
        self.device_ids, self.output_device, self.dim = None, None, dim
        keeps_own = broadcast_buffers is False and forward_sync_buffers is None
        self.broadcast_buffers = not keeps_own and forward_sync_buffers is not False
        self.find_unused_parameters, self.static_graph = find_unused_parameters, static_graph
        self.require_backward_grad_sync = self.require_forward_param_sync = True
        self.parameters_to_ignore = set(getattr(module, "_ddp_params_and_buffers_to_ignore", ()))
        params = self._shared(module.named_parameters())
        trained = {name: param for name, param in params.items() if param.requires_grad}
        if not trained:
            raise RuntimeError("DistributedDataParallel: the module has no parameter to train")
        self.reducer = _Replica(trained, ranks, find_unused_parameters or static_graph)
        gradients.around_pass = replicas.run_pass
        if init_sync:
            self._take_first(params | self._shared([] if keeps_own else module.named_buffers()))

    def _shared(self, named: Any) -> dict[str, Tensor]:
        return {name: x for name, x in named if name not in self.parameters_to_ignore}

    def _take_first(self, tensors: dict[str, Tensor]) -> None:
        for name, x in tensors.items():
            copies = gathered(x.detach(), f"the first copy of {name}", self.reducer.ranks)
            _tensor.overwrite(x, copies[0])

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.reducer.unused and is_grad_enabled():
            names = ", ".join(self.reducer.unused)
            raise RuntimeError(f"the last pass did not reach {names}; see find_unused_parameters")
        if self.require_forward_param_sync and self.broadcast_buffers:
            self._take_first(self._shared(self.module.named_buffers()))
        outputs = self.module(*inputs, **kwargs)
        self.require_forward_param_sync = is_grad_enabled() and self.require_backward_grad_sync
        if self.require_forward_param_sync:
            self.reducer.expect_pass()
        return outputs

    @contextmanager
    def no_sync(self) -> Iterator[None]:
        outer, self.require_backward_grad_sync = self.require_backward_grad_sync, False
        try:
            yield
        finally:
            self.require_backward_grad_sync = outer
