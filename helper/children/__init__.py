"""The processes that the helper starts for an account."""
