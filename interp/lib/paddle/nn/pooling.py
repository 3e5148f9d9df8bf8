"""Pooling as layers."""

from paddle.nn import functional
from paddle.nn.layer import FunctionLayer


class AvgPool1D(FunctionLayer):
    compute = staticmethod(functional.avg_pool1d)


class AvgPool2D(FunctionLayer):
    compute = staticmethod(functional.avg_pool2d)


class AvgPool3D(FunctionLayer):
    compute = staticmethod(functional.avg_pool3d)


class MaxPool1D(FunctionLayer):
    compute = staticmethod(functional.max_pool1d)


class MaxPool2D(FunctionLayer):
    compute = staticmethod(functional.max_pool2d)


class MaxPool3D(FunctionLayer):
    compute = staticmethod(functional.max_pool3d)


class AdaptiveAvgPool1D(FunctionLayer):
    compute = staticmethod(functional.adaptive_avg_pool1d)


class AdaptiveAvgPool2D(FunctionLayer):
    compute = staticmethod(functional.adaptive_avg_pool2d)


class AdaptiveAvgPool3D(FunctionLayer):
    compute = staticmethod(functional.adaptive_avg_pool3d)


class AdaptiveMaxPool1D(FunctionLayer):
    compute = staticmethod(functional.adaptive_max_pool1d)


class AdaptiveMaxPool2D(FunctionLayer):
    compute = staticmethod(functional.adaptive_max_pool2d)


class AdaptiveMaxPool3D(FunctionLayer):
    compute = staticmethod(functional.adaptive_max_pool3d)
