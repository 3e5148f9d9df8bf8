"""The high-level API: a model that trains itself, and reports on a layer's size."""
