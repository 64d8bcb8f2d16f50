"""The prompt in which the person approves a write. All that it shows of a call is untrusted."""
