kind: edge
about: Synthetic. The training holds through its last day in São Paulo, though in UTC it is already the 16th.
now: 2026-09-15T23:00:00-03:00
status: completed
delivers:
  assessor: {decision: releasable, findings: {contains: {topic: "training:NR10", outcome: met}}}
  librarian: {assessment: {decision: releasable}}
