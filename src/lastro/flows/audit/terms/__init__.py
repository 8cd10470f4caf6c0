"""Private. A contract's terms, as dated data with their clause."""
