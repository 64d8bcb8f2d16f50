"""A mail's way into the copy: parsing, threading, storing and indexing."""
