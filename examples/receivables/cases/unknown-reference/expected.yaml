kind: edge
about: An unknown reference with an invoice's amount, and a payment with no reference. A person leaves both unapplied.
decisions: {clerk: reject}
status: completed
result: {applied: 0, unapplied: 992.40}
