"""Check a draft against its sources, claim by claim."""

from lastro.flows.factcheck.flow import Report, factcheck
from lastro.flows.factcheck.request import Request

__all__ = ["Report", "Request", "factcheck"]
