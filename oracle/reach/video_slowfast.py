import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleVideo")
sys.path.insert(0, ROOT)

import paddle
from paddlevideo.modeling.builder import build_model
from paddlevideo.utils import get_config
from shapes import shapes

paddle.seed(0)
path = os.path.join(ROOT, "configs/recognition/slowfast/slowfast.yaml")
cfg = get_config(path, show=False)
cfg.MODEL.head.crop_size = 64
model = build_model(cfg.MODEL)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model([paddle.randn([1, 3, 4, 64, 64]), paddle.randn([1, 3, 32, 64, 64])])
print(shapes(out))
