import os
import sys

ROOT = os.path.join(os.environ["REFS"], "PaddleSpeech")
sys.path.insert(0, ROOT)

import paddle
import yaml
from paddlespeech.t2s.models.fastspeech2 import FastSpeech2, FastSpeech2Inference
from paddlespeech.t2s.modules.normalizer import ZScore
from shapes import shapes
from yacs.config import CfgNode

paddle.seed(0)
with open(os.path.join(ROOT, "examples/csmsc/tts3/conf/default.yaml")) as file:
    cfg = CfgNode(yaml.safe_load(file))
acoustic = FastSpeech2(idim=268, odim=cfg.n_mels, **cfg.model)
# Random weights could give every phone no frames. These give each two.
acoustic.duration_predictor.linear.weight.set_value(paddle.zeros([256, 1]))
acoustic.duration_predictor.linear.bias.set_value(paddle.ones([1]))
model = FastSpeech2Inference(ZScore(paddle.zeros([80]), paddle.ones([80])), acoustic)
model.eval()
model = paddle.jit.to_static(model)
with paddle.no_grad():
    out = model(paddle.randint(1, 268, [24]))
print(shapes(out))
