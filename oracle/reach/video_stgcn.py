import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleVideo")
sys.path.insert(0, ROOT)

import paddle
from paddlevideo.modeling.builder import build_model
from paddlevideo.utils import get_config
from shapes import shapes

paddle.seed(0)
path = os.path.join(ROOT, "configs/recognition/stgcn/stgcn_fsd.yaml")
cfg = get_config(path, show=False)
model = build_model(cfg.MODEL)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model([paddle.randn([1, 2, 32, 25, 1])])
print(shapes(out))
