"""What surrounds a web page. Importing any of it loads the web engine, so the window does that late."""
