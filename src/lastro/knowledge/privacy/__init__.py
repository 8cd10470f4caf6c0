"""Private. Erasing a data subject or a tenant."""
