import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleClas")
sys.path.insert(0, ROOT)

import paddle
from ppcls.arch.backbone import SwinTransformer_tiny_patch4_window7_224
from ppcls.utils import logger
from shapes import shapes

paddle.seed(0)
logger.init_logger()
model = SwinTransformer_tiny_patch4_window7_224(pretrained=False, class_num=10)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randn([1, 3, 224, 224]))
print(shapes(out))
