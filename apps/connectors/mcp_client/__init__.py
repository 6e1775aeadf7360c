"""Other programs' tools, over the Model Context Protocol. The MCP library is imported only when a server is spoken to."""
