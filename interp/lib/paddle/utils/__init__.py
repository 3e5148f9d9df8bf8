"""Odds and ends that model files import."""

from paddle.utils import download as download
