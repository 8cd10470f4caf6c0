"""Private. Checking a claim against passages: code first, and then a judge for what code leaves."""
