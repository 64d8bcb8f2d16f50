class MahoError(Exception):
    """A failure for the person to read: its text names the cause and the next step."""
