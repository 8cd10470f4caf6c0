kind: no_answer
about: Synthetic. The chart says nothing of the catheter, and nobody said that it is complete. A person is asked.
status: waiting
delivers:
  extractor: {lines: [{total: 90.00}]}
  researcher: {uses: [{prices: [{value: 90.00}]}]}
  analyst: {lines: [{label: inconclusivo, due: 0.00, refused: 0.00, pending: 90.00}]}
  reviewer: {rechecked: 1}
  writer: {totals: {refused: 0.00, pending: 90.00}}
outcomes: {examiner: asks}
