"""Private. The HTTP API, the console and MCP. Like the commands, they parse, call and render, and decide nothing."""
