import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSpeech")
sys.path.insert(0, ROOT)

import paddle
import yaml
from paddlespeech.t2s.models.hifigan import HiFiGANGenerator
from shapes import shapes
from yacs.config import CfgNode

paddle.seed(0)
with open(os.path.join(ROOT, "examples/csmsc/voc5/conf/default.yaml")) as file:
    cfg = CfgNode(yaml.safe_load(file))
model = HiFiGANGenerator(**cfg.generator_params)
model.remove_weight_norm()
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 80, 8]))
print(shapes(out))
