"""The table of roles and permissions. A credential's roles also say what knowledge it reads and which work is its."""

from collections.abc import Iterable
from enum import StrEnum

from lastro.core.principal import Principal
from lastro.knowledge.scope import names

ADMIN = "admin"
REVIEWER = "reviewer"


class Permission(StrEnum):
    READ = "read"
    """Search, and see knowledge, cases, reviews, demands and alerts, within the scope of its roles."""
    DEMAND = "demand"
    """Add demands, and take and answer those of its roles."""
    DECIDE = "decide"
    """Decide the reviews that are addressed to its roles."""
    RUN = "run"
    """Start, resume and cancel cases."""
    FEED = "feed"
    """Send events in."""
    CURATE = "curate"
    """Add, correct and revoke documents, facts and sources, and acknowledge alerts."""
    ATTEST = "attest"
    """Load the spreadsheets behind work permits, and vouch for them."""
    MONITOR = "monitor"
    """Read the metrics."""
    ADMINISTER = "administer"
    """Settings, connectors, duties, snapshots, rollback and erasure."""


_MEMBER = frozenset({Permission.READ, Permission.DEMAND, Permission.DECIDE})

ROLES: dict[str, frozenset[Permission]] = {
    ADMIN: frozenset(Permission),
    "curator": _MEMBER | {Permission.FEED, Permission.CURATE, Permission.ATTEST},
    "operator": _MEMBER | {Permission.RUN},
    "auditor": _MEMBER | {Permission.RUN},
    "accounting": _MEMBER | {Permission.RUN},
    "safety": _MEMBER | {Permission.RUN, Permission.ATTEST},
    REVIEWER: _MEMBER,
    "agent": frozenset({Permission.READ, Permission.DEMAND}),
    "viewer": frozenset({Permission.READ}),
    "feeder": frozenset({Permission.FEED}),
    "monitor": frozenset({Permission.MONITOR}),
}


def permissions_of(roles: Iterable[str]) -> frozenset[Permission]:
    """Beside a role of the table, any other gives scope alone: `viewer` with `rh` reads more, and still only reads."""
    known = [ROLES[role] for role in roles if role in ROLES]
    return frozenset().union(*known) if known else _MEMBER


def principal_of(name: str, roles: frozenset[str]) -> Principal:
    """Only an admin, who may read in any role, is trusted to change what their own roles do not read."""
    return Principal(name, roles, trusted=ADMIN in roles)


def decides_for(roles: frozenset[str], recipient: str) -> bool:
    """Whether these roles may decide a review that is addressed to that one."""
    is_theirs = bool(roles & {ADMIN, REVIEWER}) or names(recipient) <= roles
    return is_theirs and Permission.DECIDE in permissions_of(roles)
