import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleRec")
sys.path.insert(0, ROOT)

import paddle
from models.rank.dcn_v2.net import DCN_V2Layer
from shapes import shapes

paddle.seed(0)
model = DCN_V2Layer(100, 4, 13, 26, [32, 32], 2, True, True, 8, 2)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model([paddle.randint(0, 100, [2, 1]) for _ in range(26)], paddle.randn([2, 13]))
print(shapes(out))
