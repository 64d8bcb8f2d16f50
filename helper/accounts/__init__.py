"""Where mail comes from: servers, their secrets, and archives on disk."""
