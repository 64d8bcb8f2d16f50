"""Writing, saving and sending."""
