"""Model architectures. None comes with trained weights."""

from paddle.vision.models.lenet import LeNet
from paddle.vision.models.resnet import ResNet, resnet18, resnet34, resnet50, resnet101, resnet152

__all__ = ["LeNet", "ResNet", "resnet18", "resnet34", "resnet50", "resnet101", "resnet152"]
