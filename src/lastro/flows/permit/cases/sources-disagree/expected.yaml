kind: no_answer
about: Synthetic. One source has the training valid today, and the other has it expired.
now: 2026-09-01T09:00:00-03:00
status: partial
delivers:
  assessor: {decision: requires_review, findings: {contains: {topic: "training:NR10", outcome: disputed}}}
  librarian: {assessment: {decision: requires_review}}
