about: An exact payment, a partial one, one for two invoices, and one of 4.10 too much.
status: completed
result:
  received: 5110.15
  applied: 5106.05
  unapplied: 4.10
  still_open: 1500.40
  applications:
    - {invoice: NF-1001, amount: 1250.00, still_open: 0, citations: [{row: 3}, {row: 3}]}
    - {invoice: NF-1002, amount: 600.00, still_open: 380.40, citations: [{row: 4}, {row: 4}]}
    - {invoice: NF-1003, amount: 310.15, still_open: 0, citations: [{row: 5}, {row: 5}]}
    - {invoice: NF-1004, amount: 2200.00, still_open: 0, citations: [{row: 5}, {row: 6}]}
    - {invoice: NF-1005, amount: 745.90, still_open: 0, citations: [{row: 6}, {row: 7}]}
