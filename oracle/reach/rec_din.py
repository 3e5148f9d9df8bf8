import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleRec")
sys.path.insert(0, ROOT)

import paddle
from models.rank.din.net import DINLayer
from shapes import shapes

paddle.seed(0)
model = DINLayer(8, 8, "sigmoid", False, False, 100, 20)
seq, one = paddle.randint(0, 20, [2, 5]), paddle.randint(0, 20, [2])
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(seq, seq, one, one, None, paddle.zeros([2, 5, 1], "int64"), seq, seq)
print(shapes(out))
