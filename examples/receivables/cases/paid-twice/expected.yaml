kind: edge
about: One centavo short, and then paid again in full. The invoice takes only that centavo.
status: completed
result:
  applications: [{amount: 310.14, still_open: 0.01}, {amount: 0.01, still_open: 0}]
  leftovers: [{amount: 310.14, citation: {row: 4}}]
