"""The browser's native pages: history, bookmarks and downloads."""
