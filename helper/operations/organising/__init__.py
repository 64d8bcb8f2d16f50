"""Flags, labels, moves and new folders."""
