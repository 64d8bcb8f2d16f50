"""Requests, results, framing and a few shared habits: all that the browser imports of the helper."""
