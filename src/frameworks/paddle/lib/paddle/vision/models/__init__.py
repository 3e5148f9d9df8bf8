"""Model architectures, with Paddle's names for their state. None comes with trained weights."""

from _publishing import at_once

_FAMILIES = {
    "densenet": "DenseNet densenet121 densenet161 densenet169 densenet201 densenet264",
    "early": "AlexNet LeNet SqueezeNet alexnet squeezenet1_0 squeezenet1_1",
    "inception": "GoogLeNet InceptionV3 googlenet inception_v3",
    "mobile": """MobileNetV1 MobileNetV2 MobileNetV3Large MobileNetV3Small ShuffleNetV2 mobilenet_v1
        mobilenet_v2 mobilenet_v3_large mobilenet_v3_small shufflenet_v2_swish shufflenet_v2_x0_25
        shufflenet_v2_x0_33 shufflenet_v2_x0_5 shufflenet_v2_x1_0 shufflenet_v2_x1_5
        shufflenet_v2_x2_0""",
    "resnet": """ResNet resnet18 resnet34 resnet50 resnet101 resnet152 resnext50_32x4d
        resnext50_64x4d resnext101_32x4d resnext101_64x4d resnext152_32x4d resnext152_64x4d
        wide_resnet50_2 wide_resnet101_2""",
    "vgg": "VGG vgg11 vgg13 vgg16 vgg19",
}
at_once(__name__, **_FAMILIES)
__all__ = " ".join(_FAMILIES.values()).split()
