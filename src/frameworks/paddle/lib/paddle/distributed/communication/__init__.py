"""Paddle keeps its groups here."""
