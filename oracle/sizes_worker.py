"""Prints the translations of one model of sizes.py: `sizes_worker.py MODEL`."""

import os
import sys
from typing import Any

import paddle
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

CRNN = {
    "model_type": "rec",
    "Backbone": {
        "name": "MobileNetV3",
        "scale": 0.5,
        "model_name": "small",
        "small_stride": [1, 2, 2, 2],
    },
    "Neck": {"name": "SequenceEncoder", "encoder_type": "rnn", "hidden_size": 48},
    "Head": {"name": "CTCHead", "out_channels": 37},
}


def build(name: str) -> tuple[Any, list[tuple[int, int]]]:
    """The model, and the height and width of each input."""
    sys.path.insert(
        0, os.path.join(os.environ["REFS"], "PaddleOCR" if name == "CRNN" else "PaddleSeg")
    )
    if name == "CRNN":
        from ppocr.modeling.architectures import build_model

        return build_model(CRNN), [(32, 64 + 7 * n) for n in range(30)]
    from paddleseg import models

    if name == "FastSCNN":
        return models.FastSCNN(num_classes=3), [(64 + 16 * n, 96 + 8 * n) for n in range(30)]
    model = models.DeepLabV3P(num_classes=3, backbone=models.backbones.ResNet18_vd(output_stride=8))
    return model, [(32 + 3 * n, 40 + 2 * n) for n in range(30)]


model, extents = build(sys.argv[1])
model.eval()
model = paddle.jit.to_static(model, full_graph=False, backend=None)
with paddle.no_grad():
    for extent in extents:
        model(paddle.randn([1, 3, *extent]))
print(OpcodeExecutorCache().translate_count)
