"""Filling a page's one-time-code field with the code that its own site has sent."""
