"""The internals of eager mode."""
