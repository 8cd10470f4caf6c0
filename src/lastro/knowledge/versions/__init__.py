"""Private. Snapshots, bundles, rollback, and the check that the index matches the records."""
