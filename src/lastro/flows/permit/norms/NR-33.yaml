norm: NR-33
editions:
  - {name: Portaria MTP 1.690/2022, from: 2022-10-03}
activities:
  NR33: [espaço confinado, confined space]
for: [NR33]
rules:
  - item: 33.3.3
    says: An entry supervisor issues the permit.
    check: crew
    role: supervisor
  - item: 33.7.1
    says: Nobody enters without an attendant, who stays outside.
    check: crew
    role: attendant
    apart_from: worker
  - item: 33.6.2
    says: Entrants and attendants train every year (Anexo III, Quadro 1).
    roles: [worker, attendant]
    check: training
    course: NR33
    months: 12
  - item: 33.6.2
    says: Their first course has 16 hours and the later ones 8, at least half in practice (Anexo III).
    roles: [worker, attendant]
    check: hours
    course: NR33
    initial: 16
    periodic: 8
    practical_share: 0.5
  - item: 33.6.2
    says: Entry supervisors train every year (Anexo III, Quadro 1).
    roles: [supervisor]
    check: training
    course: NR33SUP
    months: 12
  - item: 33.6.2
    says: Their first course has 40 hours and the later ones 8, at least half in practice (Anexo III).
    roles: [supervisor]
    check: hours
    course: NR33SUP
    initial: 40
    periodic: 8
    practical_share: 0.5
  - item: 33.6.2
    says: Rescuers train every two years, which is how "bianual" is read here (Anexo III, Quadro 1).
    roles: [rescuer]
    check: training
    course: NR33RES
    months: 24
  - item: 33.6.2
    says: Their courses have 24 hours, or 32 where the emergency plan says so, half in practice (Anexo III).
    roles: [rescuer]
    check: hours
    course: NR33RES
    initial: 24
    periodic: 24
    practical_share: 0.5
  - item: 33.5.19.2
    says: Fitness for confined spaces is stated on the medical certificate.
    check: fitness
    code: NR33
  - item: 33.5.15.1
    says: The atmosphere is found safe before anyone enters.
    check: value
    predicate: atmosphere.result
    accept: [SAFE, SEGURA]
    refuse: [UNSAFE, INSEGURA]
  - item: 33.5.15.2
    says: Oxygen is at 20.9%, or from 19.5% to 23% where the cause is known and under control.
    check: range
    predicate: atmosphere.oxygen
    least: 19.5
    most: 23
    expected: 20.9
    unless: atmosphere.causeControlled
  - item: 33.5.12.1.1
    says: A permit lasts one working day, taken here as 12 hours, and with every extension 24 hours at most.
    check: length
    review_over_hours: 12
    most_hours: 24
