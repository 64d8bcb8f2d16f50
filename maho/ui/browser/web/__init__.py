"""What surrounds a web page. Most of it loads the web engine, so the window does that late."""
