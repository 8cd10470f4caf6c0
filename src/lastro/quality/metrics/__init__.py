"""Private. How each role and each flow is doing, from the log."""
