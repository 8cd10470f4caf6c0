kind: typical
about: A taxi of 95.00, against a limit of 80.00.
status: completed
delivers:  # by role, and only the fields that matter
  researcher: {amount: 80.00, citation: {row: 2}}
  analyst: {refunded: 80.00, refused: 15.00}
