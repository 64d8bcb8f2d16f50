"""An IMAP server in memory, for the dialects and faults that Dovecot can't play."""
