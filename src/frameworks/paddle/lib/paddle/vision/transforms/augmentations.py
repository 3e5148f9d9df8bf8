"""Random transforms. Each takes the same draws from `random` and `numpy.random` as Paddle's does,
so that a seeded pipeline agrees."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from numbers import Number

import numpy as np

from paddle._api import Any, Tensor
from paddle.tensor.creation import to_tensor
from paddle.tensor.random import randn
from paddle.vision.transforms import functional as F
from paddle.vision.transforms.transforms import BaseTransform, Compose


def _check_rising(name: str, *numbers: float) -> None:
    if list(numbers) != sorted(numbers):
        raise AssertionError(f"`{name}` is out of range: {' <= '.join(map(str, numbers))} is false")


def _check_filter(name: str) -> None:
    if name not in ("nearest", "bilinear", "bicubic"):
        raise AssertionError(f"there is no interpolation {name!r}")


def _check_count(name: str, given: Any, *counts: int) -> None:
    if not isinstance(given, Sequence) or len(given) not in counts:
        kind = ValueError if isinstance(given, Sequence) else TypeError
        raise kind(f"`{name}` must be {' or '.join(map(str, counts))} numbers, not {given!r}")


def _span(name: str, given: Any, middle: float, *counts: int) -> list[float]:
    """One number is the reach on each side of the middle."""
    if not isinstance(given, Number):
        _check_count(name, given, *counts)
        return list(given)
    reach: Any = given
    if reach < 0:
        raise ValueError(f"`{name}` must not be negative, and {given} is")
    return [middle - reach, middle + reach]


def _drawn_sides(area: int, shares: Any, ratios: Any) -> tuple[int, int]:
    """Of a rectangle with some share of the area. The ratio is that of the first to the second."""
    part = np.random.uniform(*shares) * area
    ratio = math.exp(np.random.uniform(*map(math.log, ratios)))
    return round(math.sqrt(part * ratio)), round(math.sqrt(part / ratio))


class _Flip(BaseTransform):
    def __init__(self, prob: float = 0.5, keys: Any = None) -> None:
        super().__init__(keys)
        _check_rising("prob", 0, prob, 1)
        self.prob = prob


class RandomHorizontalFlip(_Flip):
    def _apply_image(self, img: Any) -> Any:
        return F.hflip(img) if random.random() < self.prob else img


class RandomVerticalFlip(_Flip):
    def _apply_image(self, img: Any) -> Any:
        return F.vflip(img) if random.random() < self.prob else img


class RandomCrop(BaseTransform):
    def __init__(
        self,
        size: Any,
        padding: Any = None,
        pad_if_needed: bool = False,
        fill: Any = 0,
        padding_mode: str = "constant",
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        self.size, self.padding, self.pad_if_needed = F._sides(size), padding, pad_if_needed
        self.fill, self.padding_mode = fill, padding_mode

    def _get_param(self, img: Any, output_size: Any) -> tuple[int, int, int, int]:
        (width, height), (rows, columns) = F._size(img), output_size
        if (rows, columns) == (height, width):
            return 0, 0, rows, columns
        return random.randint(0, height - rows), random.randint(0, width - columns), rows, columns

    def _apply_image(self, img: Any) -> Any:
        if self.padding is not None:
            img = F.pad(img, self.padding, self.fill, self.padding_mode)
        width, height = F._size(img)
        for lack in (self.size[1] - width, 0), (0, self.size[0] - height):
            if self.pad_if_needed and max(lack) > 0:
                img = F.pad(img, lack, self.fill, self.padding_mode)
        return F.crop(img, *self._get_param(img, self.size))


class RandomResizedCrop(BaseTransform):
    def __init__(
        self,
        size: Any,
        scale: Any = (0.08, 1.0),
        ratio: Any = (3 / 4, 4 / 3),
        interpolation: str = "bilinear",
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        _check_rising("scale", *scale)
        _check_rising("ratio", *ratio)
        self.size, self.scale, self.ratio = F._sides(size), scale, ratio
        self.interpolation = interpolation

    def _dynamic_get_param(self, image: Any, attempts: int = 10) -> tuple[int, int, int, int]:
        """If no draw fits, it is the largest crop in the middle that has a ratio in range."""
        width, height = F._size(image)
        for _ in range(attempts):
            columns, rows = _drawn_sides(width * height, self.scale, self.ratio)
            if 0 < rows <= height and 0 < columns <= width:
                top = random.randint(0, height - rows)
                return top, random.randint(0, width - columns), rows, columns
        rows = min(height, round(width / min(self.ratio)))
        columns = min(width, round(height * max(self.ratio)))
        return (height - rows) // 2, (width - columns) // 2, rows, columns

    def _apply_image(self, img: Any) -> Any:
        return F.resize(F.crop(img, *self._dynamic_get_param(img)), self.size, self.interpolation)


class RandomErasing(BaseTransform):
    def __init__(
        self,
        prob: float = 0.5,
        scale: Any = (0.02, 0.33),
        ratio: Any = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        _check_rising("prob", 0, prob, 1)
        _check_rising("scale", 0, *scale, 1)
        _check_rising("ratio", 0, *ratio)
        if not isinstance(value, Number) and value != "random":
            _check_count("value", () if isinstance(value, str) else value, 1, 3)
        self.prob, self.scale, self.ratio, self.value, self.inplace = (
            prob,
            scale,
            ratio,
            value,
            inplace,
        )

    def _patch(self, img: Any, rows: int, columns: int) -> Any:
        is_noise = isinstance(self.value, str)
        if isinstance(img, Tensor):
            patch = (
                randn([img.shape[-3], rows, columns])
                if is_noise
                else to_tensor(self.value, img.dtype).reshape([-1, 1, 1])
            )
            return patch.astype(img.dtype)
        if not is_noise:
            return np.array(self.value)
        return np.random.normal(size=[rows, columns, *np.asarray(img).shape[2:]]) * 255

    def _apply_image(self, img: Any) -> Any:
        width, height = F._size(img)
        for _ in range(10 if random.random() < self.prob else 0):
            rows, columns = _drawn_sides(width * height, self.scale, self.ratio)
            if rows < height and columns < width:
                patch = self._patch(img, rows, columns)
                top, left = [
                    int(np.random.randint(0, room + 1)) for room in (height - rows, width - columns)
                ]
                return F.erase(img, top, left, rows, columns, patch, self.inplace)
        return img


# Colours.


class _Adjustment(BaseTransform):
    """`value` is the range of its factor, or None if that would change nothing."""

    _adjust: Any
    _neutral, _bounds = 1, (0.0, math.inf)

    def __init__(self, value: Any, keys: Any = None) -> None:
        super().__init__(keys)
        if isinstance(value, Sequence) and len(value) != 2:
            raise TypeError(f"`value` must be one number or two, not {value!r}")
        (low, high), (least, most) = _span("value", value, self._neutral, 2), self._bounds
        if not isinstance(value, Number) and not least <= low <= high <= most:
            raise ValueError(f"`value` must rise within {self._bounds}, and {value} does not")
        low = max(low, 0) if self._neutral else low
        self.value = None if low == high == self._neutral else [low, high]

    def _apply_image(self, img: Any) -> Any:
        return img if self.value is None else self._adjust(img, random.uniform(*self.value))


class BrightnessTransform(_Adjustment):
    _adjust = staticmethod(F.adjust_brightness)


class ContrastTransform(_Adjustment):
    _adjust = staticmethod(F.adjust_contrast)


class SaturationTransform(_Adjustment):
    _adjust = staticmethod(F.adjust_saturation)


class HueTransform(_Adjustment):
    _adjust, _neutral, _bounds = staticmethod(F.adjust_hue), 0, (-0.5, 0.5)


class ColorJitter(BaseTransform):
    def __init__(
        self,
        brightness: Any = 0,
        contrast: Any = 0,
        saturation: Any = 0,
        hue: Any = 0,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        self.brightness, self.contrast, self.saturation, self.hue = (
            brightness,
            contrast,
            saturation,
            hue,
        )

    def _get_param(self, *values: Any) -> Compose:
        kinds = BrightnessTransform, ContrastTransform, SaturationTransform, HueTransform
        pairs = zip(kinds, values, strict=True)
        steps = [kind(value, self.keys) for kind, value in pairs if value is not None]
        random.shuffle(steps)
        return Compose(steps)

    def _apply_image(self, img: Any) -> Any:
        return self._get_param(self.brightness, self.contrast, self.saturation, self.hue)(img)


# Warps.


class RandomRotation(BaseTransform):
    def __init__(
        self,
        degrees: Any,
        interpolation: str = "nearest",
        expand: bool = False,
        center: Any = None,
        fill: Any = 0,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        self.degrees, self.interpolation = tuple(_span("degrees", degrees, 0, 2)), interpolation
        self.expand, self.center, self.fill = expand, center, fill

    def _get_param(self, degrees: Any) -> float:
        return random.uniform(*degrees)

    def _apply_image(self, img: Any) -> Any:
        angle = self._get_param(self.degrees)
        return F.rotate(img, angle, self.interpolation, self.expand, self.center, self.fill)


class RandomAffine(BaseTransform):
    def __init__(
        self,
        degrees: Any,
        translate: Any = None,
        scale: Any = None,
        shear: Any = None,
        interpolation: str = "nearest",
        fill: Any = 0,
        center: Any = None,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        _check_filter(interpolation)
        for name, pair in ("translate", translate), ("scale", scale), ("center", center):
            if pair is not None:
                _check_count(name, pair, 2)
        if not all([0 <= share <= 1 for share in translate or ()]) or min(scale or [1]) <= 0:
            raise ValueError(f"RandomAffine: {translate=} or {scale=} is out of range")
        self.degrees, self.translate, self.scale = _span("degrees", degrees, 0, 2), translate, scale
        self.shear = None if shear is None else _span("shear", shear, 0, 2, 4)
        self.interpolation, self.fill, self.center = interpolation, fill or 0, center

    def _apply_image(self, img: Any) -> Any:
        angle, shift, shear = random.uniform(*self.degrees), [0, 0], [0.0, 0.0]
        for axis, share in enumerate(self.translate or ()):
            reach = share * F._size(img)[axis]
            shift[axis] = int(random.uniform(-reach, reach))
        scale = random.uniform(*self.scale) if self.scale else 1.0
        for axis in range(len(self.shear or ()) // 2):
            shear[axis] = random.uniform(*(self.shear or [])[2 * axis : 2 * axis + 2])
        return F.affine(img, angle, shift, scale, shear, self.interpolation, self.fill, self.center)


class RandomPerspective(BaseTransform):
    def __init__(
        self,
        prob: float = 0.5,
        distortion_scale: float = 0.5,
        interpolation: str = "nearest",
        fill: Any = 0,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        _check_rising("prob", 0, prob, 1)
        _check_rising("distortion_scale", 0, distortion_scale, 1)
        _check_filter(interpolation)
        self.prob, self.distortion_scale = prob, distortion_scale
        self.interpolation, self.fill = interpolation, fill

    def get_params(self, width: int, height: int, distortion_scale: float) -> tuple[Any, Any]:
        """The corners, clockwise from the top left, and where each moves inward to."""

        def moved(is_far: int, side: int) -> int:
            reach = int(distortion_scale * (side // 2)) + 1
            return int(random.uniform(side - reach, side) if is_far else random.uniform(0, reach))

        corners = (0, 0), (1, 0), (1, 1), (0, 1)
        starts = [[x * (width - 1), y * (height - 1)] for x, y in corners]
        return starts, [[moved(x, width), moved(y, height)] for x, y in corners]

    def _apply_image(self, img: Any) -> Any:
        if random.random() >= self.prob:
            return img
        starts, ends = self.get_params(*F._size(img), self.distortion_scale)
        return F.perspective(img, starts, ends, self.interpolation, self.fill)
