"""Private. Where transactions come from: a paged API, or exported files."""
