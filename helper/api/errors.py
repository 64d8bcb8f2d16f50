"""The one kind of failure that is shown to people and agents."""


class MailError(Exception):
    """Its text names the cause and the next step. It may quote a request, so it is never logged."""


class BadRequest(MailError):
    """The arguments alone are at fault, so it says nothing of anyone's mail or files."""


def quoted(value: str, most: int = 80) -> str:
    """Untrusted text, made short and inert for a message."""
    return repr(value if len(value) <= most else value[:most] + "…")
