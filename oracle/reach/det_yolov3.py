import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleDetection")
sys.path.insert(0, ROOT)

import paddle
from ppdet.core.workspace import create, load_config

paddle.seed(0)
cfg = load_config(os.path.join(ROOT, "configs/yolov3/yolov3_mobilenet_v1_270e_coco.yml"))
model = create(cfg.architecture)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(
        {
            "image": paddle.randn([1, 3, 64, 64]),
            "im_shape": paddle.to_tensor([[64.0, 64.0]]),
            "scale_factor": paddle.ones([1, 2]),
        }
    )
# The number of boxes depends on the random weights.
print({"bbox": [None, out["bbox"].shape[1]], "bbox_num": list(out["bbox_num"].shape)})
