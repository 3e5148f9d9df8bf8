import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleDetection")
sys.path.insert(0, ROOT)

import paddle
from ppdet.core.workspace import create, load_config
from shapes import shapes

paddle.seed(0)
cfg = load_config(os.path.join(ROOT, "configs/rtdetr/rtdetr_r18vd_6x_coco.yml"))
cfg["eval_size"] = [128, 128]
model = create(cfg.architecture)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(
        {
            "image": paddle.randn([1, 3, 128, 128]),
            "im_shape": paddle.to_tensor([[128.0, 128.0]]),
            "scale_factor": paddle.ones([1, 2]),
        }
    )
print(shapes(out))
