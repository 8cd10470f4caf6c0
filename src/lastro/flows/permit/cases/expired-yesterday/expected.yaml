kind: edge
about: Synthetic. The training ran out half an hour ago.
now: 2026-09-16T00:30:00-03:00
status: completed
delivers:
  assessor: {decision: blocked, findings: {contains: {topic: "training:NR10", outcome: failed}}}
  librarian: {assessment: {decision: blocked}}
