"""Transforms of images: tensors with channels first, arrays with channels last, and Pillow's."""

from _publishing import at_once

_FAMILIES = {
    "functional": """adjust_brightness adjust_contrast adjust_hue affine center_crop crop erase
        hflip normalize pad perspective resize rotate to_grayscale to_tensor vflip""",
    "transforms": """BaseTransform CenterCrop Compose Grayscale Normalize Pad Resize ToTensor
        Transpose""",
    "augmentations": """BrightnessTransform ColorJitter ContrastTransform HueTransform RandomAffine
        RandomCrop RandomErasing RandomHorizontalFlip RandomPerspective RandomResizedCrop
        RandomRotation RandomVerticalFlip SaturationTransform""",
}
at_once(__name__, **_FAMILIES)
__all__ = " ".join(_FAMILIES.values()).split()
