"""What Settings and the start page both say of a setting."""

from typing import Final

MAIL: Final = (
    "Keeps a searchable copy of your mail on this computer. Agents can't read it until you allow that."
)
READING: Final = (
    "Agents that you connect can list, search and read all your mail. That includes sign-in codes and"
    " password reset links."
)
RESTARTING: Final = (
    "Some clients, such as Claude Desktop and Codex, need a restart to see new tools. Taking tools away"
    " always works at once."
)
