"""Writing mail. Bytes in and bytes out, with no I/O."""
