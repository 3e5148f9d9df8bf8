import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleClas")
sys.path.insert(0, ROOT)

import paddle
from ppcls.arch import build_model
from ppcls.utils import config, logger
from shapes import shapes

paddle.seed(0)
logger.init_logger()
cfg = config.parse_config(os.path.join(ROOT, "ppcls/configs/ImageNet/ConvNeXt/ConvNeXt_tiny.yaml"))
cfg["Arch"]["pretrained"] = False
model = build_model(cfg)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 64, 64]))
print(shapes(out))
