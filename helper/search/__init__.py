"""The query language, and how words are compared. No I/O."""
