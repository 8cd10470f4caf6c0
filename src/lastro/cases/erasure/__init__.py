"""Private. Erasing a data subject, a tenant or what has outlived its retention, across cases and knowledge."""
