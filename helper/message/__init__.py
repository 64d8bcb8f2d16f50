"""Mail bytes to text. No I/O."""
