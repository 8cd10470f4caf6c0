kind: typical
about: Synthetic. The source is in the knowledge base, and says the same.
status: completed
delivers:
  reader: {text: {contains: galpão}}
  researcher: {excerpts: {contains: {citation: {source: works.md}}}}
  examiner: {claims: [{verdict: supported, citations: [{source: works.md}]}]}
  writer: {revised: {contains: A obra do galpão terminou em 10 de abril de 2026.}}
