"""The mail helper: IMAP, storage and search, in a process that the browser supervises."""
