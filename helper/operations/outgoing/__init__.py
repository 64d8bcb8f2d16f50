"""Drafts, sending, and saving attachments."""
