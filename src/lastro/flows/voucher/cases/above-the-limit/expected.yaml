kind: edge
about: Synthetic. One centavo above the limit, so nothing is sealed or sent before a person approves.
now: 2025-12-02T09:00:00-03:00
status: waiting
delivers:
  normaliser: {dias: [{liquido: 5001}]}
  reconciler: {por_dia: [{status: nao_reconciliado}]}
  bookkeeper: {lotes: [{centavos: 5001}]}
outcomes: {approver: asks, sealer: not_run, sender: not_run}
