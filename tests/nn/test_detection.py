"""The ops of detection and of text recognition. The numbers are what Paddle 3.3.1 gives."""

import math
import unittest

import paddle
import paddle.nn.functional as F
from paddle.vision import ops

BOXES = paddle.to_tensor([[0.0, 0, 4, 4], [1, 0, 5, 4], [6, 6, 9, 9]])


def ramp(*shape):
    return (paddle.arange(math.prod(shape), dtype="float32") * 0.7).sin().reshape(shape)


class AgreesWithPaddle(unittest.TestCase):
    def check(self, tensor, expected):
        for ours, theirs in zip(tensor.flatten().tolist(), expected, strict=True):
            self.assertAlmostEqual(ours, theirs, delta=2e-5)

    def test_deform_conv2d(self):
        result = ops.deform_conv2d(ramp(1, 1, 3, 3), ramp(1, 8, 2, 2), ramp(1, 1, 2, 2))
        self.check(result, [1.50405, 0.90438, -1.5034, -1.27163])

    def test_roi_align(self):
        result = ops.roi_align(ramp(1, 1, 6, 6), BOXES[:1], paddle.ones([1], "int32"), 2)
        self.check(result, [-0.30245, 0.30855, 0.46922, 0.14754])

    def test_roi_pool(self):
        result = ops.roi_pool(
            ramp(2, 1, 3, 3), BOXES, paddle.to_tensor([1, 2], "int32"), (1, 2), 0.5
        )
        self.check(result, [0.86321, 0.98545, 0.98817, 0.98817, 0.0, 0.0])

    def test_psroi_pool(self):
        result = ops.psroi_pool(
            ramp(2, 4, 3, 3), BOXES[:2], paddle.to_tensor([1, 1], "int32"), (1, 2), 0.5
        )
        self.check(
            result, [-0.00194, 8e-05, -0.00186, 0.00018, -0.00177, 0.00028, -0.00169, 0.00038]
        )

    def test_yolo_loss(self):
        truth = ramp(2, 3, 4).abs() * 0.9, (ramp(2, 3) > 0).astype("int32")
        result = (
            ops.yolo_loss(ramp(2, 14, 2, 2), *truth, [3, 3, 9, 12, 14, 6], [2, 1], 2, 0.3, 8) / 10
        )
        self.check(result, [2.16749, 1.50089])

    def test_yolo_box(self):
        result = ops.yolo_box(
            ramp(1, 6, 1, 1), paddle.full([1, 2], 32, "int32"), [3, 2], 1, 0.1, 8
        )[0]
        self.check(result, [0.0, 11.49957, 31.0, 30.46563])

    def test_nms(self):
        result = ops.nms(BOXES, 0.5, paddle.to_tensor([0.2, 0.9, 0.4]))
        self.check(result, [1, 2])

    def test_multiclass_nms3(self):
        result = paddle._C_ops.multiclass_nms3(
            BOXES[None], paddle.to_tensor([[[0.2, 0.9, 0.4]]]), None, 0.1, 9, 9, 0.5, True, 1.0, -1
        )[0]
        self.check(result, [0.0, 0.9, 1.0, 0.0, 5.0, 4.0, 0.0, 0.4, 6.0, 6.0, 9.0, 9.0])

    def test_max_unpool2d(self):
        result = F.max_unpool2d(*F.max_pool2d(ramp(1, 1, 2, 4), 2, return_mask=True), 2)
        self.check(result, [0.0, 0.64422, 0.98545, 0.0, 0.0, 0.0, 0.0, 0.0])

    def test_ctc_loss(self):
        result = F.ctc_loss(
            ramp(4, 1, 3),
            paddle.to_tensor([[1, 2]], "int32"),
            paddle.to_tensor([4]),
            paddle.to_tensor([2]),
        )
        self.check(result, [0.81909])
