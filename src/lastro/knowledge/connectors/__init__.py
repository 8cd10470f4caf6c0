"""Outside sources that are read on a schedule: business APIs, CloudEvents, xAPI and training spreadsheets."""

CONNECTOR = "connector"
"""The kind of setting that holds a declaration."""
