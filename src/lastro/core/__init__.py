"""Private. Values without I/O, which every other layer shares."""
