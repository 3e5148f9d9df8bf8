"""Fused layers and functions."""
