kind: typical
about: Synthetic. The budget is as the minutes have it. They say 12 technicians, and the draft says 15.
status: completed
delivers:
  reader: {text: {contains: 15 técnicos}}
  researcher: {excerpts: []}
  examiner:
    claims:
      - {verdict: supported, citations: [{source: minutes.md, quote: {contains: "120.000,00"}}]}
      - {verdict: contradicted, citations: [{source: minutes.md, quote: {contains: 12 técnicos}}]}
  writer: {revised: {contains: 12 técnicos}}
