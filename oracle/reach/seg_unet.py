import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSeg")
sys.path.insert(0, ROOT)

import paddle
from paddleseg.models import UNet
from shapes import shapes

paddle.seed(0)
model = UNet(num_classes=3)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 32, 32]))
print(shapes(out))
