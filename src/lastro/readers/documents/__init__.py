"""Private. Each format becomes blocks, and one cutter turns blocks into passages."""
