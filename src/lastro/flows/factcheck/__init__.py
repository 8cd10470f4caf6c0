"""Check a draft against its sources, claim by claim."""

from lastro.flows.factcheck.flow import Findings, Report, factcheck, factcheck_pairs
from lastro.flows.factcheck.request import Pairs, Request, read_pairs

__all__ = ["Findings", "Pairs", "Report", "Request", "factcheck", "factcheck_pairs", "read_pairs"]
