kind: no_answer
about: Synthetic. One source says 12 and the other 9, so only a person can tell.
status: partial
outcomes: {examiner: left_open}
delivers:
  reader: {text: {contains: 12 técnicos}}
  researcher: {excerpts: []}
  examiner: {claims: [{verdict: undecided}]}
  writer: {claims: [{verdict: undecided}]}
