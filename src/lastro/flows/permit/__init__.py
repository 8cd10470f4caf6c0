"""Work permits: whether one can be released and why not, its signed release, and who a change affects."""

from lastro.flows.permit.assessment import Assessment
from lastro.flows.permit.evidence import Finding
from lastro.flows.permit.flow import Explanation, Released, Request, permit, permit_release
from lastro.flows.permit.runs import check, release, sign
from lastro.flows.permit.uploads import load
from lastro.flows.permit.watching import permit_watch

__all__ = [
    "Assessment",
    "Explanation",
    "Finding",
    "Released",
    "Request",
    "check",
    "load",
    "permit",
    "permit_release",
    "permit_watch",
    "release",
    "sign",
]
