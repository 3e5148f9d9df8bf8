"""ResNet-18 inference on one 224 by 224 image."""

import paddle
from paddle.vision.models import resnet18

model = resnet18()
model.eval()


def inputs() -> tuple:
    return (paddle.randn([1, 3, 224, 224]),)


def fn(image: paddle.Tensor) -> paddle.Tensor:
    with paddle.no_grad():
        return model(image)
