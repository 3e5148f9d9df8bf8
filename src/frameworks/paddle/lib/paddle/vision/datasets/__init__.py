"""Datasets of images. Those that Paddle downloads are left out."""

from paddle.vision.datasets.folder import DatasetFolder, ImageFolder  # noqa: F401
