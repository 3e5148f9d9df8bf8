"""A Dynamo that has nothing of what the probe wraps."""
