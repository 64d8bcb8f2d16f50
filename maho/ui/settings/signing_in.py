"""What the person is told after signing in."""

from helper.api.setup import SignedIn
from maho.ui.widgets.notices import Tone


def signed_in(email: str, result: SignedIn) -> tuple[str, Tone]:
    if result.memory_only:
        return (
            f"Signed in as {email}. There is no keyring on this computer, so the password is kept only until"
            " Maho quits. To stay signed in, set up a keyring or use a password command.",
            "warning",
        )
    return f"Signed in as {email}.", "good"
