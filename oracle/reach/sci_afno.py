import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleScience")
sys.path.insert(0, ROOT)

import paddle
import ppsci
from shapes import shapes

paddle.seed(0)
model = ppsci.arch.AFNONet(
    ("input",),
    ("output",),
    img_size=(16, 32),
    patch_size=(4, 4),
    in_channels=2,
    out_channels=2,
    embed_dim=16,
    depth=1,
    num_blocks=2,
)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model({"input": paddle.rand([1, 2, 16, 32])})
print(shapes(out))
