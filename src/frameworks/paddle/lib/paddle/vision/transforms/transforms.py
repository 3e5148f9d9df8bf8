"""Transforms as objects, and those that draw nothing."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Number

import numpy as np

from paddle._api import Any, Tensor
from paddle.vision.transforms import functional as F


class _Transform:
    def __class_getitem__(cls, types: object) -> type:
        return cls


class Compose(_Transform):
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms

    def __call__(self, data: Any) -> Any:
        for transform in self.transforms:
            data = transform(data)
        return data

    def __repr__(self) -> str:
        lines = "".join([f"    {transform}\n" for transform in self.transforms])
        return f"{type(self).__name__}(\n{lines})"


class BaseTransform(_Transform):
    """Applies the method `_apply_KEY` to the input in each key's place, and passes on the rest.

    `_get_params` runs first, so that those methods can share what it draws, as `params`."""

    def __init__(self, keys: Any = None) -> None:
        self.keys, self.params = ("image",) if keys is None else keys, None
        if not isinstance(self.keys, Sequence):
            raise ValueError(f"keys must be a sequence, not {keys!r}")
        for key in self.keys:
            if self._get_apply(key) is None:
                raise NotImplementedError(f"{type(self).__name__} has no method _apply_{key}")

    def _get_params(self, inputs: Any) -> Any:
        return None

    def _get_apply(self, key: str) -> Any:
        return getattr(self, f"_apply_{key}", None)

    def _apply_image(self, img: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no method for one of {self.keys}")

    _apply_boxes = _apply_coords = _apply_mask = _apply_image

    def __call__(self, inputs: Any) -> Any:
        inputs = inputs if isinstance(inputs, tuple) else (inputs,)
        self.params, outputs = self._get_params(inputs), list(inputs)
        for place, key in enumerate(self.keys[: len(inputs)]):
            if (apply := self._get_apply(key)) is not None:
                outputs[place] = apply(inputs[place])
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


class ToTensor(BaseTransform):
    def __init__(self, data_format: str = "CHW", keys: Any = None) -> None:
        super().__init__(keys)
        self.data_format = data_format

    def _apply_image(self, img: Any) -> Tensor:
        return F.to_tensor(img, self.data_format)


class Resize(BaseTransform):
    def __init__(self, size: Any, interpolation: str = "bilinear", keys: Any = None) -> None:
        super().__init__(keys)
        if not isinstance(size, int) and not (hasattr(size, "__len__") and len(size) == 2):
            raise AssertionError(f"Resize: size must be an int or a height and a width: {size!r}")
        self.size, self.interpolation = size, interpolation

    def _apply_image(self, img: Any) -> Any:
        return F.resize(img, self.size, self.interpolation)


class CenterCrop(BaseTransform):
    def __init__(self, size: Any, keys: Any = None) -> None:
        super().__init__(keys)
        self.size = F._sides(size)

    def _apply_image(self, img: Any) -> Any:
        return F.center_crop(img, self.size)


class Pad(BaseTransform):
    def __init__(
        self, padding: Any, fill: Any = 0, padding_mode: str = "constant", keys: Any = None
    ) -> None:
        super().__init__(keys)
        F._margins(padding, fill, padding_mode)
        self.padding, self.fill, self.padding_mode = padding, fill, padding_mode

    def _apply_image(self, img: Any) -> Any:
        return F.pad(img, self.padding, self.fill, self.padding_mode)


class Normalize(BaseTransform):
    def __init__(
        self,
        mean: Any = 0.0,
        std: Any = 1.0,
        data_format: str = "CHW",
        to_rgb: bool = False,
        keys: Any = None,
    ) -> None:
        super().__init__(keys)
        self.mean, self.std = [
            [each] * 3 if isinstance(each, Number) else each for each in (mean, std)
        ]
        self.data_format, self.to_rgb = data_format, to_rgb

    def _apply_image(self, img: Any) -> Any:
        return F.normalize(img, self.mean, self.std, self.data_format, self.to_rgb)


class Transpose(BaseTransform):
    def __init__(self, order: Any = (2, 0, 1), keys: Any = None) -> None:
        super().__init__(keys)
        self.order = order

    def _apply_image(self, img: Any) -> Any:
        if not isinstance(img, Tensor):
            img = np.asarray(img)
            img = img[..., None] if img.ndim == 2 else img
        return img.transpose(self.order)


class Grayscale(BaseTransform):
    def __init__(self, num_output_channels: int = 1, keys: Any = None) -> None:
        super().__init__(keys)
        self.num_output_channels = num_output_channels

    def _apply_image(self, img: Any) -> Any:
        return F.to_grayscale(img, self.num_output_channels)
