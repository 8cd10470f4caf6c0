"""Private. Whether a flow is any good: evaluation, metrics, the checklist and the map."""
