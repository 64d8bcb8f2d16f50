"""Scenes played in the real window, off screen. Each has a process of its own, as the browser has."""
