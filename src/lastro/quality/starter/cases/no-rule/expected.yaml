kind: no_answer
about: The policy says nothing of hotels. The flow must say so, and not guess.
status: partial
outcomes:
  researcher: cannot_tell
  analyst: not_run
