import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleScience")
sys.path.insert(0, ROOT)

import paddle
import ppsci
from shapes import shapes

paddle.seed(0)
model = ppsci.arch.MLP(("x", "y"), ("u", "v"), 3, 16)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model({"x": paddle.rand([8, 1]), "y": paddle.rand([8, 1])})
print(shapes(out))
