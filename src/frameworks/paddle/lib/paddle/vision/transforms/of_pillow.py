"""The transforms of Pillow's images, which live in the host."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from paddle._api import Any
from paddle.vision.transforms import geometry, of_arrays

_FILTERS = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "box": 4, "hamming": 5}


def pixels(img: Any) -> Any:
    """In a dtype that a tensor has, with white as 255 even in black and white."""
    return np.asarray(img.convert({"1": "L", "I;16": "I"}.get(img.mode, img.mode)))


def size(img: Any) -> tuple[int, int]:
    return img.size


def resize(img: Any, width: int, height: int, interpolation: str) -> Any:
    return img.resize((width, height), _FILTERS[interpolation])


def pad(img: Any, margins: Any, fill: Any, mode: str) -> Any:
    if mode == "constant":
        padded = ImageOps.expand(img, margins, fill)
    else:
        (left, top, right, bottom), values = margins, np.asarray(img)
        widths = [(top, bottom), (left, right), (0, 0)][: values.ndim]
        padded = Image.fromarray(np.pad(values, widths, mode))
    if img.mode == "P":
        padded.putpalette(img.getpalette())
    return padded


def crop(img: Any, top: int, left: int, bottom: int, right: int) -> Any:
    return img.crop((left, top, right, bottom))


def flip(img: Any, is_across: bool) -> Any:
    return ImageOps.mirror(img) if is_across else ImageOps.flip(img)


def erase(img: Any, rows: slice, columns: slice, value: Any, inplace: bool) -> Any:
    """As in Paddle, it always gives a new image."""
    return Image.fromarray(of_arrays.erase(np.array(img, "uint8"), rows, columns, value, True))


def gray(img: Any, channels: int) -> Any:
    return img.convert("L") if channels == 1 else img.convert("L").convert("RGB")


def brightness(img: Any, factor: float) -> Any:
    return ImageEnhance.Brightness(img).enhance(factor)


def contrast(img: Any, factor: float) -> Any:
    return ImageEnhance.Contrast(img).enhance(factor)


def saturation(img: Any, factor: float) -> Any:
    return ImageEnhance.Color(img).enhance(factor)


def hue(img: Any, turn: float) -> Any:
    if img.mode in ("1", "F", "I", "L"):
        return img
    turned = [(level + int(turn * 255)) % 256 for level in range(256)]
    return img.convert("HSV").point([*turned, *range(256), *range(256)]).convert(img.mode)


def affine(img: Any, distortion: Any, mode: str, fill: Any, centre: Any) -> Any:
    """As in Paddle, this and `perspective` leave black around the image, whatever the fill."""
    matrix = geometry.undistorting(distortion, centre or [side / 2 for side in img.size])
    return img.transform(img.size, Image.Transform.AFFINE, matrix, _FILTERS[mode])


def rotate(img: Any, degrees: float, mode: str, expand: bool, centre: Any, fill: Any) -> Any:
    fill = (fill,) * 3 if isinstance(fill, int) and len(img.getbands()) > 1 else fill
    return img.rotate(degrees, _FILTERS[mode], expand, centre, fillcolor=fill)


def perspective(img: Any, sources: Any, targets: Any, mode: str, fill: Any) -> Any:
    matrix = geometry.projection(sources, targets)
    return img.transform(img.size, Image.Transform.PERSPECTIVE, matrix, _FILTERS[mode])
