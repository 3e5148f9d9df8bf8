import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleScience")
sys.path.insert(0, ROOT)

import paddle
import ppsci
from omegaconf import OmegaConf
from shapes import shapes

paddle.seed(0)
cfg = OmegaConf.load(os.path.join(ROOT, "examples/operator_learning/conf/deeponet.yaml"))
model = ppsci.arch.DeepONet(**cfg.MODEL)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model({"u": paddle.rand([8, 100]), "y": paddle.rand([8, 1])})
print(shapes(out))
