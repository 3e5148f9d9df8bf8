"""The transforms of an array, [row, column] or with channels last. As in Paddle, OpenCV does all
the resampling, padding and colour conversion."""

from __future__ import annotations

import math

import numpy as np

from paddle._api import Any
from paddle.vision.transforms import geometry

_FILTERS = {"nearest": 0, "bilinear": 1, "bicubic": 2, "area": 3, "lanczos": 4}
_BORDERS = {"constant": 0, "edge": 1, "symmetric": 2, "reflect": 4}


def _cv2() -> Any:
    import cv2

    return cv2


def _call(name: str, img: Any, *args: Any, **kwargs: Any) -> Any:
    """OpenCV drops the axis of a single channel."""
    result = getattr(_cv2(), name)(img, *args, **kwargs)
    return result[..., None] if result.ndim < img.ndim else result


def _converted(img: Any, code: str) -> Any:
    return _call("cvtColor", img, getattr(_cv2(), f"COLOR_{code}"))


def size(img: Any) -> tuple[int, int]:
    return img.shape[1], img.shape[0]


def resize(img: Any, width: int, height: int, interpolation: str) -> Any:
    return _call("resize", img, (width, height), interpolation=_FILTERS[interpolation])


def pad(img: Any, margins: Any, fill: Any, mode: str) -> Any:
    left, top, right, bottom = margins
    return _call("copyMakeBorder", img, top, bottom, left, right, _BORDERS[mode], value=fill)


def crop(img: Any, top: int, left: int, bottom: int, right: int) -> Any:
    return img[top:bottom, left:right]


def flip(img: Any, is_across: bool) -> Any:
    """As in Paddle, a flip across drops the axis of a single channel."""
    if not is_across:
        return img[::-1].copy()
    return (img[..., 0] if img.shape[2:] == (1,) else img)[:, ::-1].copy()


def erase(img: Any, rows: slice, columns: slice, value: Any, inplace: bool) -> Any:
    img = img if inplace else img.copy()
    img[rows, columns] = value
    return img


def gray(img: Any, channels: int) -> Any:
    levels = _converted(img, "RGB2GRAY")
    return levels if channels == 1 else np.broadcast_to(levels, img.shape)


def _away_from(level: int, img: Any, factor: float) -> Any:
    return ((img.astype("float64") - level) * factor + level).clip(0, 255).astype("uint8")


def brightness(img: Any, factor: float) -> Any:
    return _away_from(0, img.astype("uint8"), factor)


def contrast(img: Any, factor: float) -> Any:
    """Paddle takes 74 for the mean of any image."""
    if img.dtype != "uint8":
        raise TypeError(f"adjust_contrast: an array must be of uint8, not {img.dtype}")
    return _away_from(74, img, factor)


def saturation(img: Any, factor: float) -> Any:
    """Paddle draws the real factor, from within this one of 1."""
    drawn, values = np.random.uniform(max(0, 1 - factor), 1 + factor), img.astype("float32")
    blend = values * drawn + _converted(values, "BGR2GRAY") * (1 - drawn)
    return blend.clip(0, 255).astype(img.dtype)


def hue(img: Any, turn: float) -> Any:
    hsv = _converted(img.astype("uint8"), "BGR2HSV_FULL")
    return _converted(
        hsv + np.array([int(turn * 255) % 256, 0, 0], "uint8"), "HSV2BGR_FULL"
    ).astype(img.dtype)


def _warped(name: str, img: Any, matrix: Any, sides: Any, mode: str, fill: Any) -> Any:
    return _call(name, img, matrix, tuple(sides), flags=_FILTERS[mode], borderValue=fill)


def affine(img: Any, distortion: Any, mode: str, fill: Any, centre: Any) -> Any:
    """As in Paddle, it turns and shears about the corner, whatever the centre."""
    degrees, shift, scale, shear = distortion
    across, down = [math.tan(math.radians(each)) for each in shear]
    turned = _cv2().getRotationMatrix2D((0, 0), degrees, scale)
    matrix = turned + np.array([[down], [across]]) * turned[::-1]
    matrix[:, 2] = shift
    fill = (fill,) * 3 if isinstance(fill, int) else fill
    return _warped("warpAffine", img, matrix, size(img), mode, fill)


def rotate(img: Any, degrees: float, mode: str, expand: bool, centre: Any, fill: Any) -> Any:
    width, height = sides = size(img)
    centre = (width / 2, height / 2) if centre is None else centre
    matrix = _cv2().getRotationMatrix2D(centre, degrees, 1)
    if expand:
        grown = geometry.extent(geometry.unturning(degrees, centre), (0, width), (0, height), 10)
        matrix[:, 2] += (np.array(grown) - sides) / 2
    return _warped("warpAffine", img, matrix, grown if expand else sides, mode, fill)


def perspective(img: Any, sources: Any, targets: Any, mode: str, fill: Any) -> Any:
    matrix = _cv2().getPerspectiveTransform(np.float32(sources), np.float32(targets))
    return _warped("warpPerspective", img, matrix, size(img), mode, fill)
