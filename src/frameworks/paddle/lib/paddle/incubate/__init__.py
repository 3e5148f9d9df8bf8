"""What Paddle has not yet settled."""
