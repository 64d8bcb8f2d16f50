"""The way out of the demo profile."""

from maho.profile.launch import launch
from maho.profile.paths import DEFAULT, Profile
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Notice


class DemoBar(Notice):
    def __init__(self) -> None:
        super().__init__(Button("Use my own mail", self._open_own_profile, "primary"), bar=True)

    def offer(self) -> None:
        self.say("This is the demo. Its mail is made up, and it takes no real account.", "info")

    def _open_own_profile(self) -> None:
        try:
            launch(Profile(DEFAULT))
        except OSError as error:
            self.say(f"Can't start Maho: {error.strerror}. Run `maho` in a terminal instead.")
