"""The workloads as they are written. Runs under Sotto and under Paddle."""

from collections.abc import Callable
from typing import Any

import paddle
import workload

to_tensor = paddle.to_tensor


def to_array(tensor: paddle.Tensor) -> Any:
    return tensor.numpy()


def draw(path: str) -> tuple[tuple, dict[str, paddle.Tensor]]:
    paddle.seed(0)
    module = workload.load(path)
    return module.inputs(), dict(module.model.state_dict()) if hasattr(module, "model") else {}


def prepare(path: str, state: dict[str, paddle.Tensor], compiles: bool) -> Callable[..., Any]:
    module = workload.load(path)
    if state:
        module.model.set_state_dict(state)
    return paddle.jit.to_static(module.fn, full_graph=False) if compiles else module.fn


def profile(run: Callable[[], object]) -> list[dict[str, Any]]:
    import sotto

    with sotto.profile() as kernels:
        run()
    return [kernel._asdict() for kernel in kernels]
