import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleGAN")
sys.path.insert(0, ROOT)

import paddle
from ppgan.models.generators.builder import build_generator
from ppgan.utils.config import get_config
from shapes import shapes

paddle.seed(0)
cfg = get_config(os.path.join(ROOT, "configs/esrgan_x4_div2k.yaml"), show=False)
model = build_generator(cfg.model.generator)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.rand([1, 3, 16, 16]))
print(shapes(out))
