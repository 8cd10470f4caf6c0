"""Private. Who may come in, and what they may do. Nothing here needs the `server` extra, except passwords."""
