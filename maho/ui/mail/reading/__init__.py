"""One mail, as the person reads it."""
