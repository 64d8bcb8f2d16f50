"""Works off an account's backlog behind sync: attachments' text, and mail that an older parser read."""
