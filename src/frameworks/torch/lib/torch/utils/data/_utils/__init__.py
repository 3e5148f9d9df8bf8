"""What a loader is made of."""
