"""Pooling as layers."""

from paddle.nn import functional as F
from paddle.nn.options import FunctionLayer

_WINDOW = "ksize stride padding"
_AVERAGE = "ksize stride padding ceil_mode exclusive divisor data_format name"
_MAXIMUM = "ksize stride padding return_mask ceil_mode data_format name"
_SIZE = "_output_size"
_CELL_AVERAGE = {"keeps": f"{_SIZE} _data_format _name", "shows": _SIZE, "output_size": _SIZE}
_CELL_MAXIMUM = {"keeps": f"{_SIZE} _return_mask _name", "return_indices": "_return_mask"}


class AvgPool1D(
    FunctionLayer,
    of=F.avg_pool1d,
    keeps="kernel_size stride padding exclusive ceil_mode name",
    shows="kernel_size stride padding",
): ...


class AvgPool2D(FunctionLayer, of=F.avg_pool2d, keeps=_AVERAGE, shows=_WINDOW): ...


class AvgPool3D(FunctionLayer, of=F.avg_pool3d, keeps=_AVERAGE, shows=_WINDOW): ...


class MaxPool1D(
    FunctionLayer,
    of=F.max_pool1d,
    keeps="kernel_size stride padding return_mask ceil_mode name",
    shows="kernel_size stride padding",
): ...


class MaxPool2D(FunctionLayer, of=F.max_pool2d, keeps=_MAXIMUM, shows=_WINDOW): ...


class MaxPool3D(FunctionLayer, of=F.max_pool3d, keeps=_MAXIMUM, shows=_WINDOW): ...


class AdaptiveAvgPool1D(FunctionLayer, of=F.adaptive_avg_pool1d, keeps="output_size name"): ...


class AdaptiveAvgPool2D(FunctionLayer, of=F.adaptive_avg_pool2d, **_CELL_AVERAGE): ...


class AdaptiveAvgPool3D(FunctionLayer, of=F.adaptive_avg_pool3d, **_CELL_AVERAGE): ...


class AdaptiveMaxPool1D(
    FunctionLayer,
    of=F.adaptive_max_pool1d,
    keeps="output_size return_mask name",
    return_indices="return_mask",
): ...


class AdaptiveMaxPool2D(FunctionLayer, of=F.adaptive_max_pool2d, **_CELL_MAXIMUM): ...


class AdaptiveMaxPool3D(FunctionLayer, of=F.adaptive_max_pool3d, **_CELL_MAXIMUM): ...
