"""Private. Cases that events start, and the lineage that keeps them from starting each other for ever."""
