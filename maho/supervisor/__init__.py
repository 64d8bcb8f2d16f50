"""The helper's life, and a typed client for it."""
