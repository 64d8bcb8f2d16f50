"""A seeded model test: another client, approved writes and faults, against real servers and processes."""
