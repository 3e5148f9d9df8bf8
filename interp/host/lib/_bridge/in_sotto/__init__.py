"""The half of the bridge that only Sotto runs."""
