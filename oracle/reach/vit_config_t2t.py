import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleViT/image_classification/T2T_ViT")
sys.path.insert(0, ROOT)

import paddle
from config import get_config
from shapes import shapes
from t2t_vit import build_t2t_vit

paddle.seed(0)
cfg = get_config(os.path.join(ROOT, "configs/t2t_vit_7.yaml"))
cfg.defrost()
cfg.DATA.IMAGE_SIZE = 64
model = build_t2t_vit(cfg)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
