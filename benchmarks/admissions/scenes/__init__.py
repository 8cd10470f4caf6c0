"""Each scene adds a few lines to a stay: a fault with its answer, or something legitimate that resembles one."""
