"""Looking for NaNs and infinities. What checks or counts each of Paddle's kernels is refused."""

from __future__ import annotations

from enum import Enum

import _sotto
import _tensor

from paddle._api import Any, Tensor, refuse
from paddle.framework import float32, require


class DebugMode(Enum):
    CHECK_NAN_INF_AND_ABORT = 0
    CHECK_NAN_INF = 1
    CHECK_ALL_FOR_OVERFLOW = 2
    CHECK_ALL = 3


def check_numerics(
    tensor: Tensor,
    op_type: str,
    var_name: str,
    debug_mode: DebugMode = DebugMode.CHECK_NAN_INF_AND_ABORT,
) -> tuple[Tensor, Tensor]:
    """The counts of NaNs, infinities and zeros; and the largest, least and mean element."""
    refuse("check_numerics", debug_mode=debug_mode is not DebugMode.CHECK_NAN_INF_AND_ABORT)
    x = tensor.detach()
    try:
        require(x.isfinite(), "")
    except ValueError:
        raise RuntimeError(f"{var_name}, of {op_type}, has a NaN or an infinity") from None
    counts = [each.sum()[None] for each in (x.isnan(), x.isinf(), x == 0)]
    figures = [_tensor.cast(each, float32)[None] for each in (x.max(), x.min(), x.mean())]
    return _tensor.concat(counts, 0), _tensor.concat(figures, 0)


class TensorCheckerConfig:
    """Scripts make one whether or not they check, so one that is not enabled works."""

    def __init__(
        self,
        enable: bool,
        debug_mode: DebugMode = DebugMode.CHECK_NAN_INF_AND_ABORT,
        output_dir: str | None = None,
        checked_op_list: Any = None,
        skipped_op_list: Any = None,
        debug_step: Any = None,
        stack_height_limit: int = 1,
    ) -> None:
        refuse("paddle.amp.debugging.TensorCheckerConfig", enable=enable)
        self.enable, self.debug_mode, self.output_dir = enable, debug_mode, output_dir
        self.checked_op_list, self.skipped_op_list = checked_op_list, skipped_op_list
        self.debug_step, self.stack_height_limit = debug_step, stack_height_limit


def enable_tensor_checker(checker_config: TensorCheckerConfig) -> None:
    if checker_config.enable:
        raise _sotto.unsupported("checking the result of every op for NaNs")


def disable_tensor_checker() -> None:
    """It can never have been on."""
