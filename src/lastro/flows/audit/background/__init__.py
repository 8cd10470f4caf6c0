"""What the rules consult besides the contract and the chart: authorisations, earlier bills, TUSS and protocols."""
