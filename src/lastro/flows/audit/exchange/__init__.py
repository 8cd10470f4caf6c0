"""Private. The TISS messages that payer and hospital exchange about a bill."""
