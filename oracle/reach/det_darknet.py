import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleDetection")
sys.path.insert(0, ROOT)

import paddle
from ppdet.modeling.backbones import DarkNet
from shapes import shapes

paddle.seed(0)
model = DarkNet()
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model({"image": paddle.randn([1, 3, 64, 64])})
print(shapes(out))
