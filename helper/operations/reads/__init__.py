"""Listing, searching and reading mail."""
