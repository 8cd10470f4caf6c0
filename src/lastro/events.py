"""What starts work with nobody asking: an event, or the clock."""

from lastro.knowledge.duties import Duty
from lastro.knowledge.events.envelope import CloudEvent

__all__ = ["CloudEvent", "Duty"]
