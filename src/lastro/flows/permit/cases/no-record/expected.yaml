kind: no_answer
about: Synthetic. No source says anything of the training, which does not prove that there is none.
now: 2026-09-01T09:00:00-03:00
status: partial
delivers:
  assessor: {decision: requires_review, findings: {contains: {topic: "training:NR10", outcome: missing}}}
  librarian: {assessment: {decision: requires_review}}
