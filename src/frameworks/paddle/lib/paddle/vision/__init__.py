"""Models for images, and their building blocks."""

from paddle._lazy import on_demand
from paddle.vision import models  # noqa: F401
from paddle.vision.models import *  # noqa: F403

__getattr__ = on_demand(__name__, "ops")
