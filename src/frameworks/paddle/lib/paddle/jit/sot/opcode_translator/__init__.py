"""Where Paddle keeps its translation cache."""
