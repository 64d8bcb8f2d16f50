"""The stdio bridge between an MCP client and the browser. It uses the standard library alone."""
