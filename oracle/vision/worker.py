"""Prints the outcome of each case whose text matches, as JSON. It runs under CPython and Sotto."""

import json
import math
import random
import re
import sys
from typing import Any

import numpy as np
import paddle
from paddle.vision import models, transforms
from PIL import Image

# Each is followed by the side of its input. The classifiers of VGG are all alike, and large.
MODELS = """LeNet() 28; LeNet(0) 16; alexnet(num_classes=3) 224; AlexNet(0) 67
vgg11(num_classes=3) 32; vgg13(False, True, num_classes=0) 32
vgg16(num_classes=0, with_pool=False) 32; vgg19(num_classes=0) 32; squeezenet1_0() 67
squeezenet1_1(num_classes=3, with_pool=False) 67; mobilenet_v1() 40
mobilenet_v1(False, 0.3, num_classes=0) 40; mobilenet_v2() 40
mobilenet_v2(scale=0.35, num_classes=0) 40; MobileNetV2(1.4, 0, False) 40
mobilenet_v3_small() 40; mobilenet_v3_small(scale=0.35) 40; mobilenet_v3_large() 40
MobileNetV3Large(1.25, 0, False) 40; shufflenet_v2_x0_25() 40; shufflenet_v2_x0_33() 40
shufflenet_v2_x0_5() 40; shufflenet_v2_x1_0(num_classes=0) 40; shufflenet_v2_x1_5() 40
shufflenet_v2_x2_0() 40; shufflenet_v2_swish() 40; ShuffleNetV2(0.5, None) 40; ShuffleNetV2(3) 40
densenet121(dropout=0.25, bn_size=2) 32; densenet161() 32; densenet169() 32; densenet201() 32
densenet264() 32; DenseNet(5) 32; googlenet() 224; GoogLeNet(0, False) 64; inception_v3() 107
resnet18() 32; resnet50() 32; resnext50_32x4d() 32; resnext50_64x4d() 32; resnext101_32x4d() 32
resnext101_64x4d() 32; resnext152_32x4d() 32; resnext152_64x4d() 32; wide_resnet50_2() 32
wide_resnet101_2() 32"""

# An object is applied three times. A function takes the image first.
TRANSFORMS = """ToTensor(); ToTensor('HWC'); Transpose(); Resize(5); Resize(9)
Resize([4, 13], 'nearest'); Resize((12, 6), 'bicubic'); Resize(7, 'area'); Resize(7, 'lanczos')
Resize([1]); CenterCrop(4); CenterCrop((6, 12)); Pad(2); Pad((1, 2), 7)
Pad([1, 2, 3, 0], (1, 2, 3)); Pad(2, 0, 'edge'); Pad((2, 1), 0, 'reflect')
Pad(1, 0, 'symmetric'); Pad([1, 2, 3]); Pad(1, 0, 'wrap'); Grayscale(); Grayscale(3)
Grayscale(2); Compose([ToTensor(), Normalize([0.4, 0.5, 0.6], 0.25)])
Normalize(100, [50, 60, 70], 'HWC', True); Compose([Transpose(), Normalize([127.5], [127.5])])
RandomHorizontalFlip(); RandomVerticalFlip(0.7); RandomVerticalFlip(2); RandomCrop(5)
RandomCrop((9, 11)); RandomCrop(12, 1, True, 0, 'edge'); RandomCrop(20); RandomResizedCrop(6)
RandomResizedCrop(4, (2, 3)); RandomResizedCrop((4, 5), (2, 3), (2, 3))
RandomResizedCrop(4, (2, 3), (0.2, 0.5)); RandomErasing(0.8); RandomErasing(1, value=(7,))
RandomErasing(1, (0.99, 1), (9, 9)); RandomErasing(value='x'); BrightnessTransform(0.6)
BrightnessTransform(3); BrightnessTransform((2, 1)); ContrastTransform(0.6)
SaturationTransform(0.6); SaturationTransform(0); HueTransform(0.4); HueTransform((0.1, 0.2))
HueTransform(-1); ColorJitter(0.4, 0.4, 0.4, 0.4); ColorJitter(0.4, None, hue=0.1)
RandomRotation(60); RandomRotation((10, 80), 'bilinear', True, (3, 4), (9, 8, 7))
RandomRotation(170, expand=True, fill=5); RandomAffine(40)
RandomAffine((5, 20), (0.3, 0.2), (0.7, 1.3), (-9, 9, 5, 20), 'bilinear', 9, (3, 4))
RandomAffine(0, shear=30); RandomAffine(9, (2, 0)); RandomPerspective(0.8, 0.6, 'bilinear', 9)
RandomPerspective(1); rotate 90, 'bilinear', True; rotate -180, expand=True; rotate 30, fill=None
affine 9, (1, 2), 1.2, [7]; affine 9, (1, 2), 0, 0; adjust_hue 0.6; adjust_contrast 1.5
crop 1, 2, 3, 40
perspective [[0, 0], [9, 0], [9, 7], [0, 7]], [[0.3, 1.1], [8.2, 0.4], [7.7, 6.9], [1.4, 5.3]]
hflip; vflip; erase 1, 2, 3, 4, 0; normalize [1], [2]"""


def cases(text: str) -> list[str]:
    return text.replace("\n", "; ").split("; ")


def described(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return [described(each) for each in value]
    kind = "tensor" if isinstance(value, paddle.Tensor) else getattr(value, "mode", "array")
    array = value.numpy() if kind == "tensor" else np.asarray(value)
    return [kind, str(array.dtype), list(array.shape), array.ravel().tolist()]


def of_model(case: str) -> Any:
    """The weights keep the size of the activations, so that every layer shows in the result."""
    call, side = case.rsplit(" ", 1)
    model, draws = eval(call, vars(models)), np.random.RandomState(0)
    pool = paddle.to_tensor(draws.uniform(-1, 1, 100_003), "float32")
    state = model.state_dict()
    for key, value in state.items():
        start, count = int(draws.randint(100_003)), math.prod(value.shape)
        noise = pool.tile([count // 100_003 + 2])[start : start + count].reshape(value.shape)
        inputs = value.shape[0] if value.ndim == 2 else count / value.shape[0]
        is_factor = key.endswith(("weight", "_variance"))
        value.set_value(
            noise * (4 / inputs) ** 0.5 if value.ndim > 1 else noise / 8 + int(is_factor)
        )
    model.eval()
    x = draws.uniform(-2, 2, [1, 1 if "LeNet(" == call[:6] else 3, int(side), int(side)])
    with paddle.no_grad():
        results = model(paddle.to_tensor(x, "float32"))
    scaled = [y / y.abs().max() for y in (results if isinstance(results, tuple) else [results])]
    return [described(scaled), [[key, list(value.shape)] for key, value in state.items()]]


def image(kind: str) -> Any:
    pixels = np.random.RandomState(0).randint(0, 256, (9, 11, 1 if "gray" in kind else 3))
    pixels = pixels.astype("uint8")
    if "tensor" in kind:
        return paddle.to_tensor(pixels.transpose(2, 0, 1) / 255, "float32")
    return Image.fromarray(pixels.squeeze()) if "Pillow" in kind else pixels


def of_transform(case: str) -> Any:
    """The last draws show that as many were taken."""
    kind, call = case.split(": ")
    random.seed(3)
    np.random.seed(4)
    if call[0].islower():
        name, _, rest = call.partition(" ")
        return described(eval(f"{name}(img, {rest})", vars(transforms), {"img": image(kind)}))
    transform = eval(call, vars(transforms))
    results = [transform(image(kind)) for _ in range(3)]
    return [described(results), random.random(), np.random.uniform()]


def outcome(evaluate: Any, case: str) -> Any:
    try:
        return evaluate(case)
    except Exception as error:
        return type(error).__name__


kinds = [shade + kind for shade in ("", "gray ") for kind in ("tensor", "array", "Pillow")]
work = {case: of_model for case in cases(MODELS)}
work |= {f"{kind}: {call}": of_transform for call in cases(TRANSFORMS) for kind in kinds}
# Whole corners put samples between two pixels, where the last bit of a solution picks one.
work = {case: each for case, each in work.items() if "Pillow: RandomPerspective" not in case}
print(json.dumps({c: outcome(f, c) for c, f in work.items() if re.search(sys.argv[1], c)}))
