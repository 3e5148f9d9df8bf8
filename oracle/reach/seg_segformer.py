import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSeg")
sys.path.insert(0, ROOT)

import paddle
from paddleseg.cvlibs import Config, SegBuilder
from shapes import shapes

paddle.seed(0)
cfg = Config(os.path.join(ROOT, "configs/segformer/segformer_b0_cityscapes_1024x512_160k.yml"))
cfg.dic["model"]["backbone"]["pretrained"] = None
model = SegBuilder(cfg).model
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
