class MahoError(Exception):
    """A failure for the person to read: its text names the cause and the next step."""

    exit_status = 1


class UsageError(MahoError):
    exit_status = 2


class Refused(MahoError):
    """A gate or the token check turned a command away."""

    exit_status = 3
