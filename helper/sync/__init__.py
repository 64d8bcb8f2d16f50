"""An account's sync process, and the helper's handle on it."""
