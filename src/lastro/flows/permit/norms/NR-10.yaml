norm: NR-10
editions:
  - {name: Portaria SEPRT 915/2019, from: 2019-07-31}
activities:
  NR10: [eletricidade, elétrica, electrical]
  NR10SEP: [SEP, alta tensão, high voltage]
rules:
  - item: 10.2.1
    says: A risk analysis comes before any work on an electrical installation.
    for: [NR10, NR10SEP]
    check: done
    predicate: riskAnalysis.approvedAt
  - item: 10.8.8
    says: The basic course has at least 40 hours (Anexo III). Recycling has no fixed length.
    for: [NR10, NR10SEP]
    check: hours
    course: NR10
    initial: 40
    periodic: 0
  - item: 10.8.8.2
    says: Training is recycled every two years.
    for: [NR10, NR10SEP]
    check: training
    course: NR10
    months: 24
  - item: 10.7.2
    says: High voltage and the power system take a further course of at least 40 hours (Anexo III).
    for: [NR10SEP]
    check: hours
    course: NR10SEP
    initial: 40
    periodic: 0
  - item: 10.8.8.2
    says: The power system course is recycled every two years too.
    for: [NR10SEP]
    check: training
    course: NR10SEP
    months: 24
  - item: 10.8.8.2
    says: Training is also recycled after a change of job or employer, or more than three months away.
    for: [NR10, NR10SEP]
    check: retraining
    courses: [NR10, NR10SEP]
    leave_over_months: 3
    job_change: true
  - item: 10.8.4
    says: Only those whom the company has formally authorised may work.
    for: [NR10, NR10SEP]
    check: authorization
    code: NR10
  - item: 10.8.4
    says: Where the power system has an authorisation of its own, it must hold too.
    for: [NR10SEP]
    if_recorded: true
    check: authorization
    code: NR10SEP
  - item: 10.7.3
    says: Nobody works alone on live high voltage or in the power system.
    for: [NR10SEP]
    check: crew
    role: worker
    at_least: 2
  - item: 10.7.4
    says: Such work takes a service order for its date and place.
    for: [NR10SEP]
    check: value
    predicate: serviceOrder
