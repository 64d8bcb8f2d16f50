"""All the SQL: the durable list of accounts, and each account's local copy."""
