"""Private. Outside sources that are read on a schedule: business APIs, CloudEvents, xAPI, spreadsheets and folders."""

CONNECTOR = "connector"
"""The kind of setting that holds a declaration."""
