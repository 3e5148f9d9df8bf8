import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSeg")
sys.path.insert(0, ROOT)

import paddle
from paddleseg.models import PPLiteSeg
from paddleseg.models.backbones import STDC1
from shapes import shapes

paddle.seed(0)
model = PPLiteSeg(num_classes=3, backbone=STDC1())
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
