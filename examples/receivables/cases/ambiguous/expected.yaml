kind: no_answer
about: A number that fits two invoices, and a payment too small for the two that it names.
status: waiting
delivers:
  researcher:
    row 3: {candidates: [{reference: NF-1006}, {reference: ND-1006}]}
    row 4: {candidates: [{reference: NF-1003}, {reference: NF-1004}]}
outcomes: {clerk: asks, bookkeeper: not_run}
