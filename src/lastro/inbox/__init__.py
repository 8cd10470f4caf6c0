"""Private. Work that waits for a person or for another agent."""
