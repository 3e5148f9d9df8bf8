"""Models for images, and their building blocks."""

from paddle.vision import models, ops  # noqa: F401
from paddle.vision.models import *  # noqa: F403
