import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSeg")
sys.path.insert(0, ROOT)

import paddle
from paddleseg.models import DeepLabV3P
from paddleseg.models.backbones import ResNet18_vd
from shapes import shapes

paddle.seed(0)
model = DeepLabV3P(num_classes=3, backbone=ResNet18_vd(output_stride=8))
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
