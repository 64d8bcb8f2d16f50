"""Scores how well mail is read. docs/quality.md has the method."""
