"""Private. Documents: their admission, their versions and their review."""
