kind: no_answer
about: Synthetic. Nothing gives this employee a cost centre, so the purchase is held, and none is guessed.
now: 2025-12-02T09:00:00-03:00
status: partial
delivers:
  normaliser: {dias: [{liquido: 1800}]}
  reconciler: {por_dia: [{status: ok}]}
  bookkeeper: {lotes: []}
  monitor: {retidas: [{id_origem: T1, centavos: 1800, motivo: mapeamento}]}
outcomes: {sender: not_run, monitor: left_open}
