import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSpeech")
sys.path.insert(0, ROOT)

import paddle
import yaml
from paddlespeech.vector.models.ecapa_tdnn import EcapaTdnn
from shapes import shapes
from yacs.config import CfgNode

paddle.seed(0)
with open(os.path.join(ROOT, "examples/voxceleb/sv0/conf/ecapa_tdnn.yaml")) as file:
    cfg = CfgNode(yaml.safe_load(file))
model = EcapaTdnn(**cfg.model)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 80, 50]), paddle.ones([1]))
print(shapes(out))
