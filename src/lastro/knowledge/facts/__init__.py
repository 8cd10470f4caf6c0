"""Private. Statements that know their source and their time."""
