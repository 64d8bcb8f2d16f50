"""What agents may do, and the transports by which they ask."""
