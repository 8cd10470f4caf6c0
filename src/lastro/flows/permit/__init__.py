"""Work permits: whether one can be released and why not, its signed release, and who a change affects."""

from lastro.flows.permit.assessment import Assessment, sentence
from lastro.flows.permit.evidence import Finding
from lastro.flows.permit.flow import Explanation, Release, Released, ReleaseRequest, Request, permit, permit_release
from lastro.flows.permit.rulebook import adopt_rules, rules_of
from lastro.flows.permit.runs import (
    assessment_of,
    awaiting_signature,
    check,
    check_json,
    coverage,
    explanation_json,
    last_release,
    release,
    release_json,
    sign,
    unsigned,
)
from lastro.flows.permit.standing import Expiry, expiring
from lastro.flows.permit.uploads import load, require_whole, write_templates
from lastro.flows.permit.watching import Concern, notices, notices_json, permit_watch, watch

__all__ = [
    "Assessment", "Concern", "Expiry", "Explanation", "Finding", "Release", "ReleaseRequest", "Released", "Request",
    "adopt_rules", "assessment_of", "awaiting_signature", "check", "check_json", "coverage", "expiring",
    "explanation_json", "last_release", "load", "notices", "notices_json", "permit", "permit_release", "permit_watch",
    "release", "release_json", "require_whole", "rules_of", "sentence", "sign", "unsigned", "watch", "write_templates",
]  # fmt: skip
