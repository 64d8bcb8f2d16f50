"""The HTTP transport: MCP and its REST twin on loopback, behind bearer tokens."""
