import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleRec")
sys.path.insert(0, ROOT)

import paddle
from shapes import shapes
from tools.utils.utils_single import load_dy_model_class, load_yaml

paddle.seed(0)
folder = os.path.join(ROOT, "models/rank/deepfm")
cfg = load_yaml(os.path.join(folder, "config.yaml"))
model = load_dy_model_class(folder).create_model(cfg)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model([paddle.randint(0, 1000, [2, 1]) for _ in range(26)], paddle.rand([2, 13]))
print(shapes(out))
