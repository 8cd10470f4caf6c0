"""Private. Where the descriptions of one system disagree: its documentation, contract, code, screens and replies."""

COUNTS = "drift"
"""The kind of setting that keeps, for two descriptions, how many operations were compared and how many had drifted."""
