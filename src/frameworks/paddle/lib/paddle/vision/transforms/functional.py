"""Each function checks its arguments, and hands the image to the module for its kind."""

from __future__ import annotations

from numbers import Number

import numpy as np

from paddle._api import Any, Tensor
from paddle.tensor.creation import to_tensor as tensor_of
from paddle.vision.transforms import of_arrays, of_tensors


def _is_tensor_image(img: Any) -> bool:
    return isinstance(img, Tensor)


def _is_numpy_image(img: Any) -> bool:
    return isinstance(img, np.ndarray) and img.ndim in (2, 3)


def _is_pil_image(img: Any) -> bool:
    """Asking `isinstance` would start the host for every program."""
    return not isinstance(img, (Tensor, np.ndarray)) and hasattr(img, "getbands")


def _kind(img: Any) -> Any:
    if _is_tensor_image(img):
        if img.ndim not in (3, 4):
            raise RuntimeError(f"a tensor of shape {img.shape} is no image, nor a batch of them")
        return of_tensors
    if _is_numpy_image(img):
        return of_arrays
    if not _is_pil_image(img):
        given = f"an array of shape {img.shape}" if isinstance(img, np.ndarray) else type(img)
        raise TypeError(f"an image is Pillow's, a tensor or an array of 2 or 3 axes, not {given}")
    from paddle.vision.transforms import of_pillow

    return of_pillow


def _size(img: Any) -> tuple[int, int]:
    """The width and the height."""
    return _kind(img).size(img)


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _check_type(op: str, kinds: Any, **arguments: Any) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kinds):
            raise TypeError(f"{op}: `{name}` cannot be a {type(value).__name__}")


def to_tensor(pic: Any, data_format: str = "CHW") -> Tensor:
    if _is_tensor_image(pic):
        return pic if data_format.upper() == "CHW" else pic.transpose([1, 2, 0])
    values = pic if _kind(pic) is of_arrays else _kind(pic).pixels(pic)
    if data_format not in ("CHW", "HWC"):
        raise ValueError(f"to_tensor: data_format must be 'CHW' or 'HWC', not {data_format!r}")
    values = values[..., None] if values.ndim == 2 else values
    result = tensor_of(values.transpose(2, 0, 1) if data_format == "CHW" else values)
    return result.astype("float32") / 255 if values.dtype == "uint8" else result


def normalize(img: Any, mean: Any, std: Any, data_format: str = "CHW", to_rgb: bool = False) -> Any:
    """As in Paddle, `to_rgb` reverses an array's last axis, and does nothing to a tensor."""
    if _is_tensor_image(img):
        if data_format.upper() not in ("CHW", "HWC"):
            raise RuntimeError(
                f"normalize: data_format must be 'CHW' or 'HWC', not {data_format!r}"
            )
        return _kind(img).normalize(img, mean, std, data_format.upper() == "CHW")
    values = np.asarray(img, "float32") if _is_pil_image(img) else img
    shape = (-1, 1, 1) if data_format == "CHW" else (1, 1, -1)
    mean, std = [np.asarray(each, "float32").reshape(shape) for each in (mean, std)]
    return ((values[..., ::-1] if to_rgb else values) - mean) / std


def resize(img: Any, size: Any, interpolation: str = "bilinear") -> Any:
    """One number is the length of the shorter side."""
    width, height = _size(img)
    if isinstance(size, int):
        short = min(width, height)
        if short == size:
            return img
        size = int(size * height / short), int(size * width / short)
    if not hasattr(size, "__len__") or len(size) != 2:
        raise TypeError(f"resize: size must be an int or a height and a width, not {size!r}")
    return _kind(img).resize(img, size[1], size[0], interpolation)


def _margins(padding: Any, fill: Any, mode: str) -> tuple[int, ...]:
    """Left, top, right and bottom."""
    _check_type("pad", (Number, list, tuple), padding=padding)
    _check_type("pad", (Number, str, list, tuple), fill=fill)
    _check_type("pad", str, padding_mode=mode)
    if not isinstance(padding, Number) and len(padding) not in (2, 4):
        raise ValueError(f"pad: padding must be 1, 2 or 4 numbers, not {padding}")
    if mode not in ("constant", "edge", "reflect", "symmetric"):
        raise AssertionError(f"pad: there is no mode {mode!r}")
    return ((tuple(padding) if isinstance(padding, (list, tuple)) else (padding,)) * 4)[:4]


def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Any:
    return _kind(img).pad(img, _margins(padding, fill, padding_mode), _frozen(fill), padding_mode)


def crop(img: Any, top: int, left: int, height: int, width: int) -> Any:
    return _kind(img).crop(img, top, left, top + height, left + width)


def _sides(size: Any) -> Any:
    return (int(size),) * 2 if isinstance(size, Number) else size  # type: ignore[call-overload]


def center_crop(img: Any, output_size: Any) -> Any:
    (width, height), (rows, columns) = _size(img), _sides(output_size)
    return crop(img, round((height - rows) / 2), round((width - columns) / 2), rows, columns)


def hflip(img: Any) -> Any:
    return _kind(img).flip(img, True)


def vflip(img: Any) -> Any:
    return _kind(img).flip(img, False)


def erase(img: Any, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Any:
    return _kind(img).erase(img, slice(i, i + h), slice(j, j + w), v, inplace)


def to_grayscale(img: Any, num_output_channels: int = 1) -> Any:
    if num_output_channels not in (1, 3):
        raise ValueError(f"to_grayscale: there are 1 or 3 channels, not {num_output_channels}")
    return _kind(img).gray(img, num_output_channels)


def adjust_brightness(img: Any, brightness_factor: float) -> Any:
    return _kind(img).brightness(img, brightness_factor)


def adjust_contrast(img: Any, contrast_factor: float) -> Any:
    return _kind(img).contrast(img, contrast_factor)


def adjust_saturation(img: Any, saturation_factor: float) -> Any:
    return _kind(img).saturation(img, saturation_factor)


def adjust_hue(img: Any, hue_factor: float) -> Any:
    if not -0.5 <= hue_factor <= 0.5:
        kind = AssertionError if _is_tensor_image(img) else ValueError
        raise kind(f"adjust_hue: {hue_factor} is more than half a turn")
    return _kind(img).hue(img, hue_factor)


def affine(
    img: Any,
    angle: float,
    translate: Any,
    scale: float,
    shear: Any,
    interpolation: str = "nearest",
    fill: Any = 0,
    center: Any = None,
) -> Any:
    shear = (shear, 0) if isinstance(shear, Number) else shear
    _check_type("affine", (int, float), angle=angle)
    _check_type("affine", (list, tuple), translate=translate, shear=shear)
    _check_type("affine", (list, tuple, type(None)), center=center)
    _check_type("affine", str, interpolation=interpolation)
    if len(translate) != 2 or len(shear) not in (1, 2) or scale <= 0:
        raise ValueError(f"affine: {translate=}, {scale=} or {shear=} is out of range")
    distortion = angle, translate, scale, (shear[0], shear[-1])
    return _kind(img).affine(img, distortion, interpolation, fill, center)


def rotate(
    img: Any,
    angle: float,
    interpolation: str = "nearest",
    expand: bool = False,
    center: Any = None,
    fill: Any = 0,
) -> Any:
    return _kind(img).rotate(img, angle, interpolation, expand, _frozen(center), _frozen(fill))


def perspective(
    img: Any, startpoints: Any, endpoints: Any, interpolation: str = "nearest", fill: Any = 0
) -> Any:
    return _kind(img).perspective(img, startpoints, endpoints, interpolation, fill)
