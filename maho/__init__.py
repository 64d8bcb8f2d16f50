"""The browser: it decides what an agent may do, and the helper does it."""

__version__ = "0.1.0"
