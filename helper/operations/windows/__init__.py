"""Reads that only the person's own windows make."""
