"""Requests, results and framing: all that the browser imports of the helper."""
