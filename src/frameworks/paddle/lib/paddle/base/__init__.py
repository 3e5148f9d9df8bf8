"""The parts of Paddle's internals that programs reach for."""

from paddle.base import libpaddle

CPUPlace = libpaddle.CPUPlace
