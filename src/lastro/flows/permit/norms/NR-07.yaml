norm: NR-07
editions:
  - {name: Portaria MTP 567/2022, from: 2022-04-01}
rules:
  - item: 7.5.8
    says: Whoever is exposed to occupational risks has a clinical exam at least every year.
    check: exam
    months: 12
  - item: 7.5.9
    says: After 30 days or more away through sickness or injury, an exam comes before work.
    check: return_exam
    leave_days: 30
