"""The half of the bridge that only the host runs. Nothing here can be imported in Sotto."""
