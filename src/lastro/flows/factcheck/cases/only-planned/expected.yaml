kind: edge
about: Synthetic. The minutes only plan to discuss the branch, which neither backs nor denies that it was approved.
status: completed
delivers:
  reader: {text: {contains: Recife}}
  researcher: {excerpts: []}
  examiner:
    claims:
      - {verdict: unsupported, citations: [{quote: {contains: próxima reunião}}]}
  writer: {revised: {contains: próxima reunião}}
