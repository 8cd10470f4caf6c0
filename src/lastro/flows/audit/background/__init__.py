"""Private. What rules consult besides the contract and chart: authorisations, earlier bills, TUSS and protocols."""
