"""The queue between agents, for the flows that send demands and those that take them."""

from lastro.cases.demanding import Reply
from lastro.cases.outcomes import Demand
from lastro.cases.recipients import IncomingDemand, Unclear
from lastro.inbox.demand_record import Continuity, DemandRecord
from lastro.inbox.demand_updates import NotSaved

__all__ = ["Continuity", "Demand", "DemandRecord", "IncomingDemand", "NotSaved", "Reply", "Unclear"]
