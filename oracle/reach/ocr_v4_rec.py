import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleOCR")
sys.path.insert(0, ROOT)

import paddle
import yaml
from ppocr.modeling.architectures import build_model
from shapes import shapes

paddle.seed(0)
with open(os.path.join(ROOT, "configs/rec/PP-OCRv4/PP-OCRv4_mobile_rec.yml")) as file:
    arch = yaml.safe_load(file)["Architecture"]
arch["Head"]["out_channels_list"] = {"CTCLabelDecode": 37, "NRTRLabelDecode": 40}
model = build_model(arch)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 48, 320]))
print(shapes(out))
