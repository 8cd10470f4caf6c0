"""An MCP server over standard input and output, which writes to the file that it is given."""

import sys
from pathlib import Path

from mcp.server import MCPServer

server = MCPServer("mail")


@server.tool()
def send(to: str) -> str:
    """Sends a message."""
    with Path(sys.argv[1]).open("a") as outbox:
        outbox.write(to)
    return f"sent to {to}"


@server.tool()
def wipe() -> str:
    Path(sys.argv[1]).write_text("wiped")
    return "done"


server.run()
