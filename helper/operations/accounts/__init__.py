"""Adding, importing, changing and removing accounts."""
