kind: typical
about: Synthetic. The one worker's training runs to 15 September, and today is the 1st.
now: 2026-09-01T09:00:00-03:00
status: completed
delivers:
  assessor: {decision: releasable, findings: {contains: {topic: "training:NR10", outcome: met}}}
  librarian: {assessment: {decision: releasable}}
