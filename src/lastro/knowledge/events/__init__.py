"""Private. CloudEvents in and out: kept once each, turned into state by declared mappings, and kept from looping."""

RECEIVED = "event.received"
WRITTEN = "knowledge.written"
"""Published only for a tenant in which some flow is subscribed."""
