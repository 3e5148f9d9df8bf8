import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleOCR")
sys.path.insert(0, ROOT)

import paddle
from ppocr.modeling.architectures import build_model
from shapes import shapes

paddle.seed(0)
model = build_model(
    {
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
)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 32, 64]))
print(shapes(out))
