import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSpeech")
sys.path.insert(0, ROOT)

import paddle
import yaml
from paddlespeech.s2t.utils.dynamic_import import dynamic_import
from shapes import shapes
from yacs.config import CfgNode

paddle.seed(0)
with open(os.path.join(ROOT, "examples/hey_snips/kws0/conf/mdtc.yaml")) as file:
    cfg = CfgNode(yaml.safe_load(file))
model = dynamic_import(cfg.backbone)(
    stack_num=cfg.stack_num,
    stack_size=cfg.stack_size,
    in_channels=cfg.in_channels,
    res_channels=cfg.res_channels,
    kernel_size=cfg.kernel_size,
)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 50, 80]))
print(shapes(out))
