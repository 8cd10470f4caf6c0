"""Private. PDF and scanned pages: words with their places, and from those lines, tables and boxes."""
