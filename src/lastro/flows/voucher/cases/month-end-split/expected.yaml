kind: edge
about: >
  Synthetic. In São Paulo, T1 is at 23:30 on 30 November, and T2 at the first instant of December. The day is one
  centavo off its total, which is tolerated. 100.00 in three leaves a centavo, which goes to the lowest code.
now: 2025-12-02T09:00:00-03:00
delivers:
  normaliser: {dias: [{data: 2025-11-30, liquido: 10000}]}
  reconciler: {por_dia: [{data: 2025-11-30, status: ok}]}
  bookkeeper:
    lotes:
      - transacoes:
          - id_origem: T1
            partidas:  # debit, credit, cost centre, centavos, and no fee
              - [1234, 4321, ADM, 3334, ""]
              - [1234, 4321, COM, 3333, ""]
              - [1234, 4321, FAB, 3333, ""]
  monitor: {retidas: []}
