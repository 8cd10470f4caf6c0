"""Private. The case engine: roles, the log, routing and everything that keeps a case going."""
