kind: edge
about: Synthetic. The chart has the item that day, as suspended. That is a record that it was not used.
status: completed
delivers:
  extractor: {lines: [{total: 9.00}]}
  researcher: {uses: [{prices: [{value: 4.50}]}]}
  analyst: {lines: [{label: indevido, due: 0.00, refused: 9.00}]}
  writer: {totals: {refused: 9.00, pending: 0.00}}
