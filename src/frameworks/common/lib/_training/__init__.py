"""What frameworks share of layers, optimizers and the loading of data."""
