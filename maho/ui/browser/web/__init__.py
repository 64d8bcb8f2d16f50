"""What surrounds a web page. Importing it loads the web engine, so the window does that late."""
