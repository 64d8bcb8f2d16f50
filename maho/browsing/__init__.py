"""What the browser remembers: history, bookmarks, open tabs and choices about sites. No Qt."""
