kind: typical
about: Synthetic. 30.00 + 25.50 on the 3rd and 20.00 on the 4th, as expected. The cancelled 99.00 counts for nothing.
now: 2025-12-02T09:00:00-03:00
delivers:
  normaliser: {dias: [{data: 2025-11-03, quantidade: 2, liquido: 5550}, {data: 2025-11-04, quantidade: 1, liquido: 2000}]}
  reconciler: {por_dia: [{total_transacoes: 55.50, status: ok}, {total_transacoes: 20.00, status: ok}]}
  bookkeeper: {lotes: [{centavos: 7550, transacoes: [{id_origem: T1}, {id_origem: T2}, {id_origem: T3}]}], rejeicoes: []}
  approver: {liberado: true}
  monitor: {retidas: []}
outcomes: {sender: withheld}
