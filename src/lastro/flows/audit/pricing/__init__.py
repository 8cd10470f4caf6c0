"""Private. What the contract's terms make of a line: its price by formula, its act, and the factors on it."""
