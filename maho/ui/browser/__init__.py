"""The window: tabs, the address bar and web pages."""
