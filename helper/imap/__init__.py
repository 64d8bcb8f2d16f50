"""Talking to IMAP servers, and keeping an account's copy in step with one."""
