"""The wrapper that keeps a layer alike on all ranks."""

from __future__ import annotations

from contextlib import contextmanager

import _tensor
from _collectives import gathered
from _training import gradients, replicas

from paddle import autograd
from paddle._api import Any, Iterator, Tensor, function, refuse
from paddle.distributed.communication.group import Group, chosen, get_world_size, warn
from paddle.distributed.communication.group import ParallelEnv as ParallelEnv
from paddle.nn import Layer


def _shared(tensors: Any) -> dict[str, Tensor]:
    return {name: x for name, x in tensors if not getattr(x, "no_sync", False)}


def _replica(layers: Layer, ranks: list[int], may_differ: bool) -> replicas.Replica:
    for name, x in _shared([*layers.named_parameters(), *layers.named_buffers()]).items():
        _tensor.overwrite(x, gathered(x.detach(), f"the first copy of {name}", ranks)[0])
    trained = _shared([(name, x) for name, x in layers.named_parameters() if x.trainable])
    if not trained:
        raise ValueError("DataParallel: the layer has no parameter to train")
    gradients.around_pass = replicas.run_pass
    return replicas.Replica(trained, ranks, may_differ)


@function
class DataParallel(Layer):
    """Its state has the names of the layer within, but its parameters begin with `_layers`."""

    def __init__(
        self,
        layers: Layer,
        strategy: object = None,
        comm_buffer_size: int = 25,
        last_comm_buffer_size: int = 1,
        find_unused_parameters: bool = False,
        group: Group | None = None,
    ) -> None:
        super().__init__(layers.full_name() + "_data_parallel")
        self._layers = layers
        self.find_unused_parameters = find_unused_parameters
        self.grad_need_sync, self.group, self._reducer = True, group, None
        refuse("paddle.DataParallel", strategy=strategy is not None)
        if get_world_size() == 1:
            warn("DataParallel does nothing, as there is only one process")
            return
        self.group = chosen("DataParallel", group)
        self._reducer = _replica(layers, self.group.ranks, find_unused_parameters)

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        outputs = self._layers(*inputs, **kwargs)
        if self._reducer and self.grad_need_sync and autograd.is_grad_enabled():
            self._reducer.expect_pass()
        return outputs

    @contextmanager
    def no_sync(self) -> Iterator[None]:
        outer, self.grad_need_sync = self.grad_need_sync, False
        try:
            yield
        finally:
            self.grad_need_sync = outer

    def apply_collective_grads(self) -> None:
        pass

    def scale_loss(self, loss: Tensor) -> Tensor:
        return loss

    def state_dict(self, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        self._layers.set_state_dict(*args, **kwargs)

    set_dict = load_dict = set_state_dict
