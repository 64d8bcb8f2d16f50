"""An attached file's bytes to text, in a process that a hostile file may take down."""
