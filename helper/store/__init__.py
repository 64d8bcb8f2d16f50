"""The databases: the list of accounts, and each account's local copy and unfinished work."""
