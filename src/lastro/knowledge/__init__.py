"""Private. What a tenant knows, since when, and who may read it."""
