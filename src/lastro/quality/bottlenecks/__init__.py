"""Private. Where a manual process waits and does its work twice, from a log of its steps."""
