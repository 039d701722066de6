"""Internal. The MCP server and the agent skill."""
