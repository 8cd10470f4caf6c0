kind: edge
about: A meal that costs exactly its limit is refunded whole.
status: completed
delivers:
  researcher: {amount: 45.50, citation: {row: 3}}
  analyst: {refunded: 45.50, refused: 0.00}
