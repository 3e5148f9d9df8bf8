"""Where programs look for the default ways to make a batch."""
