"""The wrapper that would share a layer's gradients among processes."""

from __future__ import annotations

from contextlib import nullcontext

from paddle._api import Any, Tensor, function
from paddle.distributed import ParallelEnv as ParallelEnv
from paddle.distributed import warn_of_one_process
from paddle.nn import Layer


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
        group: object = None,
    ) -> None:
        super().__init__(layers.full_name() + "_data_parallel")
        self._layers = layers
        self.find_unused_parameters = find_unused_parameters
        warn_of_one_process("DataParallel")

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self._layers(*inputs, **kwargs)

    def no_sync(self) -> Any:
        return nullcontext()

    def scale_loss(self, loss: Tensor) -> Tensor:
        return loss

    def state_dict(self, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        self._layers.set_state_dict(*args, **kwargs)

    set_dict = load_dict = set_state_dict
