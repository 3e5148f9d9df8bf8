import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleOCR")
sys.path.insert(0, ROOT)

import paddle
import yaml
from ppocr.modeling.architectures import build_model
from shapes import shapes

paddle.seed(0)
with open(os.path.join(ROOT, "configs/det/det_mv3_east.yml")) as file:
    arch = yaml.safe_load(file)["Architecture"]
model = build_model(arch)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
