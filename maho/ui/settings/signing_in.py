"""What the person is told after signing in."""

from helper.api.setup import SignedIn
from maho.ui.widgets.notices import Tone


def signed_in(email: str, result: SignedIn, *, by_oauth: bool = False) -> tuple[str, Tone]:
    if result.memory_only:
        return (
            f"Signed in as {email}. There is no keyring on this computer, so the"
            f" {'sign-in' if by_oauth else 'password'} is kept only until Maho quits. To stay signed in, set"
            f" up a keyring{'' if by_oauth else ' or use a password command'}.",
            "warning",
        )
    return f"Signed in as {email}.", "good"
