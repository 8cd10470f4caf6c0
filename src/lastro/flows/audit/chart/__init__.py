"""Private. A chart that is a document: its lines read into entries, and the entries counted into a day's events."""
