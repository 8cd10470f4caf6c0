kind: edge
about: Synthetic. 90.00 holds through the 17th, and 95.00 from the 18th. Both days are billed at 95.00.
status: completed
delivers:
  extractor: {lines: [{day: 2026-09-17, total: 95.00}, {day: 2026-09-18, total: 95.00}]}
  researcher: {uses: [{prices: [{value: 90.00}]}, {prices: [{value: 95.00}]}]}
  analyst: {lines: [{due: 90.00, refused: 5.00}, {due: 95.00, refused: 0.00}]}
  reviewer: {rechecked: 2}
  writer: {totals: {billed: 190.00, due: 185.00, refused: 5.00, pending: 0.00}}
