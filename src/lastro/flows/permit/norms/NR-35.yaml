# The items used here read the same in both editions.
norm: NR-35
editions:
  - {name: Portaria MTE 3.903/2023, from: 2023-12-29, until: 2026-01-01}
  - {name: Portaria MTE 1.860/2025, from: 2026-01-02}
activities:
  NR35: [altura, trabalho em altura, height]
for: [NR35]
rules:
  - item: 35.4.1
    says: Only those whom the organisation has formally authorised work at height.
    check: authorization
    code: NR35
  - item: 35.4.2.1
    says: The first training has at least 8 hours, and so has each later one (35.4.2.2).
    check: hours
    course: NR35
    initial: 8
    periodic: 8
  - item: 35.4.2.2
    says: Training is repeated every two years.
    check: training
    course: NR35
    months: 24
  - item: 35.4.4.1
    says: Fitness for work at height is stated on the medical certificate.
    check: fitness
    code: NR35
  - item: 35.5.5
    says: A risk analysis comes before any work at height.
    check: done
    predicate: riskAnalysis.approvedAt
  - item: 35.5.8.2
    says: A permit lasts one shift. The NR gives no figure, so 12 hours is taken as usual and 24 as the most.
    check: length
    review_over_hours: 12
    most_hours: 24
  - item: 35.6.6.3
    says: Each worker's harness is inspected at least every twelve months.
    roles: [worker]
    check: inspection
    code: CINTO
    months: 12
