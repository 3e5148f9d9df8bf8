import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleScience")
sys.path.insert(0, ROOT)

import paddle
import ppsci
from shapes import shapes

paddle.seed(0)
model = ppsci.arch.UNetEx(
    "input", "output", 3, 3, filters=(4, 4), layers=2, weight_norm=False, batch_norm=False
)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model({"input": paddle.rand([2, 3, 8, 8])})
print(shapes(out))
