"""Images: loading and transforming them, models for them, and those models' building blocks."""

from _publishing import on_demand

from paddle.vision import models  # noqa: F401
from paddle.vision.image import get_image_backend, image_load, set_image_backend  # noqa: F401
from paddle.vision.models import *  # noqa: F403

__getattr__ = on_demand(
    __name__,
    "datasets transforms",
    datasets="DatasetFolder ImageFolder",
    transforms="""BaseTransform BrightnessTransform CenterCrop ColorJitter Compose ContrastTransform
    Grayscale HueTransform Normalize Pad RandomCrop RandomHorizontalFlip RandomResizedCrop
    RandomRotation RandomVerticalFlip Resize SaturationTransform ToTensor Transpose
    adjust_brightness adjust_contrast adjust_hue center_crop crop hflip normalize pad resize rotate
    to_grayscale to_tensor vflip""",
)
