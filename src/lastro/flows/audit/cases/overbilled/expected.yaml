kind: typical
about: >
  Synthetic. Four catheters are billed at 100.00. The chart has three and the contract says 90.00, so 270.00 is due and
  130.00 refused. Ten compresses at 4.50 are right.
status: completed
delivers:
  extractor: {lines: [{code: 70000001, total: 400.00}, {code: 70000002, total: 45.00}]}
  researcher: {uses: [{prices: [{value: 90.00}]}, {prices: [{value: 4.50}]}]}
  analyst:
    lines:
      - {label: indevido, supported: 3, agreed_price: 90.00, due: 270.00, refused: 130.00}
      - {label: devido, due: 45.00, refused: 0.00}
  reviewer: {rechecked: 2}
  writer: {totals: {billed: 445.00, due: 315.00, refused: 130.00, pending: 0.00}}
