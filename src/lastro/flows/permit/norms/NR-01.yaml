norm: NR-01
editions:
  - {name: Portaria MTE 765/2025, from: 2025-05-16}
rules:
  - item: 1.7.1.2.3
    says: Whoever was away for more than 180 days is trained again on returning.
    check: retraining
    leave_over_days: 180
