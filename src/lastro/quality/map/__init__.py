"""Private. A map of a flow, or of a design, that tells what a case has exercised from what is only declared."""
