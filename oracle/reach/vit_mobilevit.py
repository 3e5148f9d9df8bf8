import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleViT/image_classification/MobileViT")
sys.path.insert(0, ROOT)

import paddle
from mobilevit import MobileViT
from shapes import shapes

paddle.seed(0)
model = MobileViT(num_classes=10)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
