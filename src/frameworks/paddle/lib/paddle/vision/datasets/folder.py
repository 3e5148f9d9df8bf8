"""Datasets of the files under a folder."""

from __future__ import annotations

import os

from paddle._api import Any, Sequence
from paddle.framework import get_default_dtype
from paddle.io.datasets import Dataset
from paddle.vision.image import get_image_backend, image_load

IMG_EXTENSIONS = tuple(".jpg .jpeg .png .ppm .bmp .pgm .tif .tiff .webp".split())


def has_valid_extension(filename: str, extensions: Sequence[str]) -> bool:
    if not isinstance(extensions, (list, tuple)):
        raise AssertionError(f"extensions must be a list or a tuple, not {extensions!r}")
    return any([filename.lower().endswith(each.lower()) for each in extensions])


def pil_loader(path: str) -> Any:
    return image_load(path, "pil").convert("RGB")


def cv2_loader(path: str) -> Any:
    import cv2

    return cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2RGB)


def default_loader(path: str) -> Any:
    return (cv2_loader if get_image_backend() == "cv2" else pil_loader)(path)


class _Folder(Dataset):
    """As in Paddle, only the extensions choose files: `is_valid_file` is never asked."""

    def __init__(
        self,
        root: Any,
        loader: Any = None,
        extensions: Sequence[str] | None = None,
        transform: Any = None,
        is_valid_file: Any = None,
    ) -> None:
        self.root, self.loader, self.transform = root, loader or default_loader, transform
        self.extensions = IMG_EXTENSIONS if extensions is None else extensions
        self.samples = self._find_samples(os.path.expanduser(root))
        if not self.samples:
            raise RuntimeError(
                f"there is no file under {root} that ends in any of {self.extensions}"
            )

    def _find_samples(self, folder: str) -> list[Any]:
        walk = sorted(os.walk(folder, followlinks=True))
        paths = [os.path.join(place, name) for place, _, names in walk for name in sorted(names)]
        return [path for path in paths if has_valid_extension(path, self.extensions)]

    def _load(self, path: str) -> Any:
        image = self.loader(path)
        return image if self.transform is None else self.transform(image)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(_Folder):
    def __getitem__(self, index: int) -> list[Any]:
        return [self._load(self.samples[index])]


class DatasetFolder(_Folder):
    """Each folder in the root is a class."""

    def _find_classes(self, dir: str) -> tuple[list[str], dict[str, int]]:
        names = sorted([name for name in os.listdir(dir) if os.path.isdir(os.path.join(dir, name))])
        return names, {name: number for number, name in enumerate(names)}

    def _find_samples(self, folder: str) -> list[Any]:
        self.classes, self.class_to_idx = self._find_classes(folder)
        samples = []
        for name, number in sorted(self.class_to_idx.items()):
            samples += [
                (path, number) for path in super()._find_samples(os.path.join(folder, name))
            ]
        self.targets, self.dtype = [number for _, number in samples], get_default_dtype()
        return samples

    def __getitem__(self, index: int) -> tuple[Any, int]:
        path, number = self.samples[index]
        return self._load(path), number
