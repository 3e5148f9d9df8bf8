"""Building blocks of models for images."""
# ruff: noqa: F401

from __future__ import annotations

from paddle import nn
from paddle._api import Any
from paddle.vision.boxes import box_coder, prior_box, yolo_box
from paddle.vision.image import decode_jpeg, read_file
from paddle.vision.regions import PSRoIPool, RoIPool, psroi_pool, roi_pool
from paddle.vision.sampling import DeformConv2D, RoIAlign, deform_conv2d, roi_align
from paddle.vision.suppression import distribute_fpn_proposals, generate_proposals, matrix_nms, nms
from paddle.vision.yolo import yolo_loss


class ConvNormActivation(nn.Sequential):
    """By default it pads so as to keep the extent, and has a bias only if it has no norm."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: int = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Any = nn.BatchNorm2D,
        activation_layer: Any = nn.ReLU,
        dilation: int = 1,
        bias: bool | None = None,
    ) -> None:
        margin = dilation * ((kernel_size - 1) // 2) if padding is None else padding
        has_bias = norm_layer is None if bias is None else bias
        options = kernel_size, stride, margin, dilation, groups
        super().__init__(nn.Conv2D(in_channels, out_channels, *options, bias_attr=has_bias))
        if norm_layer is not None:
            self.append(norm_layer(out_channels))
        if activation_layer is not None:
            self.append(activation_layer())
