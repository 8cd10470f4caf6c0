# What the NRs leave to the employer. These figures are a cautious starting point, and not law.
norm: site
editions:
  - {name: default}
policy:
  # A training of 2024-09-15 that lasts 24 months holds through 2026-09-14, or with `true` through the 15th.
  # The anniversary of 29 February is the 28th.
  anniversary_counts: false
  closed_statuses: [CANCELLED, CANCELADA, CLOSED, ENCERRADA, REJECTED, REJEITADA, SUSPENDED, SUSPENSA]
  inactive_statuses: [INACTIVE, INATIVO, TERMINATED, DESLIGADO]
rules:
  - item: risk
    says: The risk is rated, and a critical one is not released on documents alone.
    check: value
    predicate: risk
    accept: [LOW, MEDIUM, HIGH, BAIXO, MÉDIO, ALTO]
  - item: atmosphere
    says: The atmosphere is tested in the hour before entry, and again if the release comes later.
    for: [NR33]
    check: done
    predicate: atmosphere.testedAt
    within_minutes: 60
