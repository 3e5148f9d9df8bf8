"""The transforms of a tensor, [channel, row, column] or a batch of those. They can be captured."""

from __future__ import annotations

import _tensor

from paddle._api import Any, Tensor
from paddle.framework import converted, widened
from paddle.nn import functional as F
from paddle.tensor.creation import to_tensor as tensor_of
from paddle.vision.transforms import geometry


def size(img: Tensor) -> tuple[int, int]:
    return img.shape[-1], img.shape[-2]


def _batched(function: Any, img: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return (
        function(img, *args, **kwargs) if img.ndim == 4 else function(img[None], *args, **kwargs)[0]
    )


def resize(img: Tensor, width: int, height: int, interpolation: str) -> Tensor:
    return _batched(F.interpolate, img, [height, width], mode=interpolation.lower())


def pad(img: Tensor, margins: Any, fill: Any, mode: str) -> Tensor:
    if mode == "symmetric":
        raise ValueError("pad: a tensor has no mode 'symmetric'")
    (left, top, right, bottom), mode = margins, "replicate" if mode == "edge" else mode
    return _batched(F.pad, img, [left, right, top, bottom], mode, float(fill))


def crop(img: Tensor, top: int, left: int, bottom: int, right: int) -> Tensor:
    return img[..., top:bottom, left:right]


def flip(img: Tensor, is_across: bool) -> Tensor:
    return img.flip(-1 if is_across else -2)


def erase(img: Tensor, rows: slice, columns: slice, value: Any, inplace: bool) -> Tensor:
    img = img if inplace else img.clone()
    img[..., rows, columns] = value
    return img


def normalize(img: Tensor, mean: Any, std: Any, is_first: bool) -> Tensor:
    mean, std = [tensor_of(each) for each in (mean, std)]
    return (
        (img - mean.reshape([-1, 1, 1])) / std.reshape([-1, 1, 1])
        if is_first
        else (img - mean) / std
    )


# Colours.


def _luminance(img: Tensor) -> Tensor:
    img = widened(img)
    return (
        img * converted(tensor_of([[[0.2989]], [[0.587]], [[0.114]]], "float32"), img.dtype)
    ).sum(-3, keepdim=True)


def gray(img: Tensor, channels: int) -> Tensor:
    return converted(_luminance(img), img.dtype).expand([*img.shape[:-3], channels, -1, -1])


def _is_coloured(img: Tensor, kind: type[Exception] = ValueError) -> bool:
    if img.shape[-3] not in (1, 3):
        raise kind(f"an image of shape {img.shape} has neither 1 nor 3 channels")
    return img.shape[-3] == 3


def _away_from(dull: Any, img: Tensor, factor: float) -> Tensor:
    if factor < 0:
        raise AssertionError(f"a factor must not be negative, and {factor} is")
    most = 1 if img.dtype.is_floating_point else 255
    return converted((dull + (widened(img) - dull) * factor).clip(0, most), img.dtype)


def brightness(img: Tensor, factor: float) -> Tensor:
    _is_coloured(img, AssertionError)
    return _away_from(0, img, factor)


def contrast(img: Tensor, factor: float) -> Tensor:
    levels = _luminance(img) if _is_coloured(img) else widened(img)
    return _away_from(levels.mean([-3, -2, -1], True), img, factor)


def saturation(img: Tensor, factor: float) -> Tensor:
    return _away_from(_luminance(img), img, factor) if _is_coloured(img) else img


def hue(img: Tensor, turn: float) -> Tensor:
    """The hue is a place on a hexagon, with red at 0, green at 2 and blue at 4."""
    if not _is_coloured(img):
        return img
    if not img.dtype.is_floating_point:
        return converted(hue(widened(img) / 255, turn) * 255, img.dtype)
    (red, green, blue), most = img.split(3, -3), img.max(-3, True)
    chroma = most - img.min(-3, True)
    unit = _tensor.where(chroma == 0, 1, chroma)
    place = _tensor.where(most == green, 2 + (blue - red) / unit, 4 + (red - green) / unit)
    place = _tensor.where(most == red, (green - blue) / unit, place)
    past = (place + 6 * turn + tensor_of([[[5]], [[3]], [[1]]], img.dtype)) % 6
    dimmed = most - chroma * _tensor.minimum(past, 4 - past).clip(0, 1)
    return _tensor.where(past >= 4, most, dimmed.clip(0, 1))


# Warps.


def _centres(width: int, height: int, left: float, top: float) -> Tensor:
    """[row, column, 3]: x, y and 1."""
    xs = _tensor.iota([width, 1], "float32") + (left + 0.5)
    ys = _tensor.iota([height, 1, 1], "float32") + (top + 0.5)
    parts = xs, ys, _tensor.fill((), "float32", 1)
    return _tensor.concat([_tensor.expand(each, [height, width, 1]) for each in parts], -1)


def _sampled(img: Tensor, grid: Tensor, mode: str, fill: Any) -> Tensor:
    """A channel of ones tells how much of each pixel came from within the image."""
    grid = converted(_tensor.expand(grid, [img.shape[0], -1, -1, -1]), img.dtype)
    both = _tensor.concat([img, _tensor.fill(img[:, :1].shape, img.dtype, 1)], 1)
    both = F.grid_sample(both, grid, mode, align_corners=False)
    result, share = both[:, :-1], both[:, -1:]
    if fill is None:
        return result
    return result * share + (1 - share) * tensor_of(fill, img.dtype).reshape([-1, 1, 1])


def _mapped(img: Tensor, matrix: Any, places: Tensor) -> Tensor:
    """In halves of the image's sides."""
    halves = tensor_of([side / 2 for side in size(img)], "float32")
    return places @ (tensor_of(matrix[:6], "float32").reshape([2, 3]).T / halves)


def _warped(img: Tensor, matrix: Any, sides: Any, mode: str, fill: Any) -> Tensor:
    """Places are counted from the middle."""
    places = _centres(sides[0], sides[1], -sides[0] / 2, -sides[1] / 2)
    return _batched(_sampled, img, _mapped(img, matrix, places), mode, fill)


def affine(img: Tensor, distortion: Any, mode: str, fill: Any, centre: Any) -> Tensor:
    """As in Paddle, `centre` is measured as if the image's sides were swapped."""
    width, height = size(img)
    centre = (0, 0) if centre is None else (centre[0] - height / 2, centre[1] - width / 2)
    return _warped(img, geometry.undistorting(distortion, centre), size(img), mode, fill)


def rotate(img: Tensor, degrees: float, mode: str, expand: bool, centre: Any, fill: Any) -> Tensor:
    x, y = [side / 2 for side in size(img)]
    matrix = geometry.unturning(
        degrees, (0, 0) if centre is None else (centre[0] - x, centre[1] - y)
    )
    sides = geometry.extent(matrix, (-x, x), (-y, y), 6) if expand else size(img)
    return _warped(img, matrix, sides, mode, fill)


def perspective(img: Tensor, sources: Any, targets: Any, mode: str, fill: Any) -> Tensor:
    matrix, places = geometry.projection(sources, targets), _centres(*size(img), 0, 0)
    depths = places @ tensor_of([[matrix[6]], [matrix[7]], [1]], "float32")
    return _batched(_sampled, img, _mapped(img, matrix, places) / depths - 1, mode, fill)
