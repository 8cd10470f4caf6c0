# What the NRs leave to the employer. These figures are a cautious starting point, and not law.
norm: site
editions:
  - {name: default}
policy:
  # A training of 2024-09-15 that lasts 24 months holds through 2026-09-14, or with `true` through the 15th.
  # The anniversary of 29 February is the 28th.
  anniversary_counts: false
  # A permit's status, and then a person's. The first list of each passes, the second blocks, and any other is reviewed.
  open_statuses: [OPEN, SUBMITTED, APPROVED, RELEASED, ACTIVE, IN PROGRESS, ABERTA, ABERTO, SUBMETIDA, SUBMETIDO,
    SOLICITADA, SOLICITADO, APROVADA, APROVADO, LIBERADA, LIBERADO, ATIVA, ATIVO, EM ANDAMENTO]
  closed_statuses: [CANCELLED, CANCELED, CLOSED, REJECTED, SUSPENDED, CANCELADA, CANCELADO, ENCERRADA, ENCERRADO,
    REJEITADA, REJEITADO, SUSPENSA, SUSPENSO]
  active_statuses: [ACTIVE, ATIVO, ATIVA]
  inactive_statuses: [INACTIVE, TERMINATED, INATIVO, INATIVA, DESLIGADO, DESLIGADA]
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
  - item: analysis
    says: A risk analysis more than a year old is reviewed.
    if_recorded: true
    check: done
    predicate: riskAnalysis.approvedAt
    within_months: 12
  - item: unsafe atmosphere
    says: Nobody works in an atmosphere found unsafe, even where no test is required.
    for: [NR10, NR10SEP, NR35]
    if_recorded: true
    check: value
    predicate: atmosphere.result
    accept: [SAFE, SEGURA]
    refuse: [UNSAFE, INSEGURA]
  - item: oxygen
    says: Nor where the oxygen was found outside 19.5% to 23%.
    for: [NR10, NR10SEP, NR35]
    if_recorded: true
    check: range
    predicate: atmosphere.oxygen
    least: 19.5
    most: 23
  - item: authorisation
    says: Where entry to confined spaces is authorised person by person, the authorisation must hold.
    for: [NR33]
    if_recorded: true
    check: authorization
    code: NR33
