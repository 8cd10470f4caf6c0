norm: NR-06
editions:
  - {name: Portaria MTE 57/2025, from: 2025-01-17}
rules:
  - item: 6.5.1
    says: The permit lists the protective equipment for its risks, and each delivery is on record.
    check: equipment
  - item: 6.9.2.1.1
    says: Equipment is used only within the life that its maker gives it.
    check: equipment_life
